package dev.lru.core.internal;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which keys were written while some {@link Window} was open, and by whom. It holds fingerprints, not keys. Where it
 * cannot tell, it answers that the key was written, which costs a miss and never a stale value. Guarded by the
 * engine's lock.
 */
final class WriteLog {

    /** With more keys than this written since the oldest open window began, they all count as a clear. */
    static final int MOST_KEYS = 65_536;

    private static final int FIRST_TRIM = 64;

    /** Times are the number of the latest window opened. A writer is its window's number, or 0 if it had none. */
    private static final class Mark {
        private long time;
        private long writer;
        private long timeOfOtherWriter;

        void record(long time, long writer) {
            if (writer == this.writer) {
                this.time = Math.max(this.time, time);
            } else if (time >= this.time) {
                timeOfOtherWriter = this.time;
                this.time = time;
                this.writer = writer;
            } else {
                timeOfOtherWriter = Math.max(timeOfOtherWriter, time);
            }
        }

        boolean contests(Window window) {
            return (writer == window.number ? timeOfOtherWriter : time) >= window.number;
        }
    }

    private final Mark everyKey = new Mark();
    private @Nullable Map<Long, Mark> marks;
    private int trimAt;

    void written(Object key, int hash, long digest, @Nullable Window writer) {
        if (Window.anyOpen()) {
            if (writer == null || !writer.isAlone()) {
                written(fingerprint(key, hash, digest), writer);
            }
        } else if (marks != null) {
            marks = null;
        }
    }

    void written(long fingerprint, @Nullable Window writer) {
        if (marks == null || marks.size() >= trimAt) {
            marks = trimmed();
            trimAt = Math.min(MOST_KEYS + 1, Math.max(FIRST_TRIM, 2 * marks.size()));
        }
        record(marks.computeIfAbsent(fingerprint, absent -> new Mark()), writer);
    }

    void allWritten(@Nullable Window writer) {
        record(everyKey, writer);
    }

    /** Whether anybody else may have written the key since the window opened. */
    boolean isContested(Object key, int hash, long digest, Window window) {
        Mark mark = marks == null ? null : marks.get(fingerprint(key, hash, digest));
        return (mark != null && mark.contests(window)) || everyKey.contests(window) || !window.isTracked();
    }

    private static void record(Mark mark, @Nullable Window writer) {
        mark.record(Window.latestNumber(), writer == null ? 0 : writer.number);
    }

    private Map<Long, Mark> trimmed() {
        Map<Long, Mark> kept = new HashMap<>(2 * FIRST_TRIM);
        if (marks == null) {
            return kept;
        }
        long oldest = Window.oldestNumber();
        marks.forEach((fingerprint, mark) -> {
            if (mark.time >= oldest) {
                kept.put(fingerprint, mark);
            }
        });
        // Keeping a nearly full log would mean trimming it again every few writes.
        if (marks.size() <= MOST_KEYS || kept.size() <= MOST_KEYS * 3 / 4) {
            return kept;
        }
        for (Mark mark : kept.values()) {
            everyKey.record(mark.timeOfOtherWriter, 0);
            everyKey.record(mark.time, mark.writer);
        }
        return new HashMap<>();
    }

    private static long fingerprint(Object key, int hash, long digest) {
        long fingerprint = digest != 0 ? digest : Hashes.ofContent(key);
        return fingerprint != 0 ? fingerprint : hash;
    }
}

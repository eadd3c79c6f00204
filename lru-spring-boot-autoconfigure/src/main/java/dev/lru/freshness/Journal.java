package dev.lru.freshness;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The latest writes to one manager's caches, by label, in a ring of bounded size. Where it has forgotten, it answers
 * that the label was written, which costs a miss and never a stale value.
 */
final class Journal {

    /** The writer who is never excused. */
    static final long NOBODY = 0;

    /** The latest of some writes, and the latest by any other writer. */
    private static final class Mark {
        long moment;
        long writer;
        long momentOfOther;

        void record(long at, long by) {
            if (by != writer) {
                momentOfOther = moment;
                writer = by;
            }
            moment = at;
        }

        boolean isAfter(long since, long excused) {
            return (writer == excused && excused != NOBODY ? momentOfOther : moment) > since;
        }
    }

    private static final class Section {
        final Mark latest = new Mark();
        final Mark[] forgotten = new Mark[Change.values().length];
        int unsettled;

        Section() {
            Arrays.setAll(forgotten, change -> new Mark());
        }
    }

    /** Writes of one label whose effect is not complete. */
    private static final class Unsettled {
        int count;
        long writer;
    }

    private Map<Long, Unsettled> unsettled = new HashMap<>();
    private @Nullable Section[] sections = new Section[2];
    private final AtomicLong latest = new AtomicLong();
    private volatile boolean anyUnsettled;
    private final WriteRing ring = new WriteRing();

    /** A name for a writer, unlike any moment or thread's. A counter would be one more word that all threads write. */
    static long newWriter() {
        return ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2, Long.MAX_VALUE);
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this object.
    synchronized void record(long label, long writer, Change change) {
        if (ring.isFull()) {
            int oldest = ring.oldest();
            section(ring.label(oldest)).forgotten[ring.change(oldest)].record(ring.moment(oldest), ring.writer(oldest));
        }
        long moment = Moments.next();
        section(label).latest.record(moment, writer);
        ring.add(label, moment, writer, change.ordinal());
        latest.setRelease(moment);
    }

    /** Until it is settled, the label counts as written at every moment. */
    synchronized void unsettle(long label, long writer) {
        Unsettled writes = unsettled.computeIfAbsent(label, absent -> new Unsettled());
        writes.writer = writes.count++ == 0 || writes.writer == writer ? writer : NOBODY;
        section(label).unsettled++;
        anyUnsettled = true;
    }

    synchronized void settle(long label, long writer, Change change) {
        if (unsettled.containsKey(label)) {
            unsettled.computeIfPresent(label, (same, writes) -> --writes.count == 0 ? null : writes);
            section(label).unsettled--;
        }
        record(label, writer, change);
        anyUnsettled = !unsettled.isEmpty();
    }

    /** After an Error, some would never be settled. The others still repeat their evicts when they are. */
    synchronized void forgetUnsettled() {
        unsettled = new HashMap<>();
        Arrays.stream(sections).filter(Objects::nonNull).forEach(section -> section.unsettled = 0);
        anyUnsettled = false;
    }

    /** A cheap first look. It sees every write that was recorded under the lock which the caller holds. */
    boolean isQuietSince(long since) {
        return !anyUnsettled && latest.get() <= since;
    }

    /** Whether anybody but the excused writer has made such a change, or a greater one, to the label since then. */
    @SuppressWarnings("EnumOrdinal")
    synchronized boolean isWritten(long label, long since, long excused, Change least) {
        Section section = section(label);
        if (Labels.isWhole(label)) {
            return section.unsettled > 0 || section.latest.isAfter(since, excused);
        }
        Unsettled open = section.unsettled == 0 ? null : unsettled.get(label);
        if (open != null && (open.writer != excused || excused == NOBODY)) {
            return true;
        }
        return section.latest.isAfter(since, excused)
                && (ring.holds(label, since, excused, least.ordinal())
                        || mayBeForgotten(section, since, excused, least.ordinal()));
    }

    synchronized boolean isAnyWritten(long[] labels, long since, long excused) {
        for (long label : labels) {
            if (isWritten(label, since, excused, Change.PUT_AFTER_MISS)) {
                return true;
            }
        }
        return false;
    }

    private static boolean mayBeForgotten(Section section, long since, long excused, int least) {
        for (int change = least; change < section.forgotten.length; change++) {
            if (section.forgotten[change].isAfter(since, excused)) {
                return true;
            }
        }
        return false;
    }

    private Section section(long label) {
        int number = Labels.section(label);
        if (number >= sections.length) {
            sections = Arrays.copyOf(sections, 2 * number);
        }
        Section section = sections[number];
        if (section == null) {
            section = new Section();
            sections[number] = section;
        }
        return section;
    }
}

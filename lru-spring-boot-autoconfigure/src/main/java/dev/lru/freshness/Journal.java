package dev.lru.freshness;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The latest writes to one manager's caches, by label, in a ring of bounded size. Where it has forgotten, it answers
 * that the label was written, which costs a miss and never a stale value.
 */
final class Journal {

    static final int MOST_WRITES = 65_536;

    /** The writer who is never excused. */
    static final long NOBODY = 0;

    private static final int FIRST_LENGTH = 16;
    private static final Change[] CHANGES = Change.values();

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
        final Map<Change, Mark> forgotten = new EnumMap<>(Change.class);
        int unsettled;
    }

    /** Writes of one label whose effect is not complete. */
    private static final class Unsettled {
        int count;
        long writer;
    }

    private Map<Long, Unsettled> unsettled = new HashMap<>();
    private @Nullable Section[] sections = new Section[2];
    private volatile long latest;
    private volatile boolean anyUnsettled;

    private Ring ring = new Ring(FIRST_LENGTH);

    /** Writes with the same bucket are chained, newest first. A link counts from 1, and may lead to a newer write. */
    private static final class Ring {
        final long[] labels;
        final long[] moments;
        final long[] writers;
        final byte[] changes;
        final int[] links;
        final int[] buckets;
        int next;

        Ring(int length) {
            labels = new long[length];
            moments = new long[length];
            writers = new long[length];
            changes = new byte[length];
            links = new int[length];
            buckets = new int[length];
        }

        void add(long label, long moment, long writer, byte change) {
            int at = next;
            int bucket = (int) label & (buckets.length - 1);
            labels[at] = label;
            moments[at] = moment;
            writers[at] = writer;
            changes[at] = change;
            links[at] = buckets[bucket];
            buckets[bucket] = at + 1;
            next = (at + 1) & (labels.length - 1);
        }
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this object.
    synchronized void record(long label, long writer, Change change) {
        if (ring.moments[ring.next] != 0) {
            makeRoom();
        }
        long moment = Moments.next();
        section(label).latest.record(moment, writer);
        ring.add(label, moment, writer, (byte) change.ordinal());
        latest = moment;
    }

    private void makeRoom() {
        Ring full = ring;
        if (full.labels.length == MOST_WRITES) {
            section(full.labels[full.next])
                    .forgotten
                    .computeIfAbsent(CHANGES[full.changes[full.next]], change -> new Mark())
                    .record(full.moments[full.next], full.writers[full.next]);
            return;
        }
        Ring larger = new Ring(4 * full.labels.length);
        for (int at = 0; at < full.labels.length; at++) {
            larger.add(full.labels[at], full.moments[at], full.writers[at], full.changes[at]);
        }
        ring = larger;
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
        return !anyUnsettled && latest <= since;
    }

    /** Whether anybody but the excused writer has made such a change, or a greater one, to the label since then. */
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
                && (isInRing(label, since, excused, least) || mayBeForgotten(section, since, excused, least));
    }

    synchronized boolean isAnyWritten(long[] labels, long since, long excused) {
        for (long label : labels) {
            if (isWritten(label, since, excused, Change.PUT_AFTER_MISS)) {
                return true;
            }
        }
        return false;
    }

    private boolean isInRing(long label, long since, long excused, Change least) {
        long newer = Moments.NEVER;
        for (int at = ring.buckets[(int) label & (ring.buckets.length - 1)] - 1; at >= 0; at = ring.links[at] - 1) {
            if (ring.moments[at] <= since || ring.moments[at] >= newer) {
                return false;
            }
            if (ring.labels[at] == label
                    && (ring.writers[at] != excused || excused == NOBODY)
                    && CHANGES[ring.changes[at]].compareTo(least) >= 0) {
                return true;
            }
            newer = ring.moments[at];
        }
        return false;
    }

    private static boolean mayBeForgotten(Section section, long since, long excused, Change least) {
        for (Map.Entry<Change, Mark> forgotten : section.forgotten.entrySet()) {
            if (forgotten.getKey().compareTo(least) >= 0 && forgotten.getValue().isAfter(since, excused)) {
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

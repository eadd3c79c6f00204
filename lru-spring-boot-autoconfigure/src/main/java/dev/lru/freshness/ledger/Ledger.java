package dev.lru.freshness.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Answers one question for one manager: was this {@linkplain Labels label} written since that moment, or is it being
 * written now? A wrong yes costs a miss, and there is never a wrong no.
 *
 * <p>The latest write of each label is one word in a fixed array. A label's hash chooses a bucket of seven such words.
 * An eighth word has the latest moment that the bucket has forgotten, and answers for every label of the bucket. So
 * writes to other labels matter only once more than seven share a bucket during one piece of work, which at 66,000
 * different labels is true of one bucket in a thousand. Even then they matter only if somebody else has written to the
 * label's own section, whose latest write is never forgotten.
 */
@SuppressWarnings("EnumOrdinal") // An ordinal never leaves the array.
public final class Ledger {

    private static final int BUCKETS = 1 << 15;
    private static final int WAYS = 7;

    /** After the buckets come the latest moments of whole sections, by the section's hash. */
    private static final int SECTIONS_AT = BUCKETS * (WAYS + 1);

    private static final int SECTIONS = 1 << 10;

    /**
     * A word is a moment, twelve more bits of the label, and the change. That leaves 50 bits for moments: over three
     * years at ten million writes a second.
     */
    private static final int CHANGE_BITS = 2;

    private static final int MOMENT_SHIFT = 12 + CHANGE_BITS;
    private static final long CHANGE = (1 << CHANGE_BITS) - 1;
    private static final long MARK = (1 << MOMENT_SHIFT) - 1 - CHANGE;

    /** It takes 2 MB, so it is made at the first write. */
    private final AtomicReference<@Nullable AtomicLongArray> words = new AtomicReference<>();

    /** The number of unfinished writes of each label that has any. */
    private final Map<Long, Integer> open = new ConcurrentHashMap<>();

    public void record(long label, Change change, Writer writer) {
        AtomicLongArray all = words();
        long hash = Labels.hash(label);
        int bucket = bucketOf(hash);
        long name = (hash & MARK) | change.ordinal();
        while (true) {
            int at = wayFor(name, all, bucket);
            long before = all.get(at);
            long displaced = before >>> MOMENT_SHIFT;
            boolean same = (before & (MARK | CHANGE)) == name;
            if (!same) {
                raise(all, bucket + WAYS, displaced);
            }
            // Taken after the word is read, so that a word's moment only rises.
            long moment = Moments.next();
            if (all.compareAndSet(at, before, moment << MOMENT_SHIFT | name)) {
                writer.wrote(moment, same ? displaced : 0);
                recordInSection(all, placeOfSection(label), writer);
                return;
            }
        }
    }

    private static void recordInSection(AtomicLongArray all, int at, Writer writer) {
        long before;
        long moment;
        do {
            before = all.get(at);
            moment = Moments.next();
        } while (!all.compareAndSet(at, before, moment));
        writer.wrote(moment, before);
    }

    /** Until the matching {@link #close}, the label counts as written at every moment, for its own writer too. */
    public void open(long label) {
        open.merge(label, 1, Integer::sum);
        open.merge(Labels.wholeOf(label), 1, Integer::sum);
    }

    public void close(long label, Change change, Writer writer) {
        record(label, change, writer);
        open.computeIfPresent(label, (same, writes) -> writes == 1 ? null : writes - 1);
        open.computeIfPresent(Labels.wholeOf(label), (same, writes) -> writes == 1 ? null : writes - 1);
    }

    /** For after an Error, when some writes would never be closed. The others are still recorded when they are. */
    public void forgetOpenWrites(int section) {
        open.keySet().removeIf(label -> Labels.section(label) == section);
    }

    /** A cheap first look: true if nothing at all was written since then, or is being written. */
    public boolean isQuietSince(long since) {
        return open.isEmpty() && Moments.now() <= since;
    }

    /** Whether anybody else has made this change, or a greater one, to the label since then. */
    public boolean isWritten(long label, long since, Change least, Writer asker) {
        return lastWritten(label, least, asker, since) > since;
    }

    /** No write of the label is later than this. It is {@link Moments#NEVER} while the label is open. */
    public long lastWritten(long label) {
        return lastWritten(label, Change.PUT_AFTER_MISS, Writer.NOBODY, 0);
    }

    /** @param enough no need to tell apart moments up to this one */
    private long lastWritten(long label, Change least, Writer asker, long enough) {
        // Open writes first, and the forgotten moment last: each write is in its next place before it leaves one.
        if (!open.isEmpty() && open.containsKey(label)) {
            return Moments.NEVER;
        }
        AtomicLongArray all = words.get();
        long inSection = all == null ? 0 : asker.excusing(all.get(placeOfSection(label)));
        if (all == null || inSection <= enough || label == Labels.wholeOf(label)) {
            return inSection;
        }
        long hash = Labels.hash(label);
        int bucket = bucketOf(hash);
        long latest = 0;
        for (int at = bucket; at < bucket + WAYS; at++) {
            long word = all.get(at);
            if ((word & MARK) == (hash & MARK) && (word & CHANGE) >= least.ordinal()) {
                latest = Math.max(latest, asker.excusing(word >>> MOMENT_SHIFT));
            }
        }
        return Math.min(inSection, Math.max(latest, all.get(bucket + WAYS)));
    }

    public boolean isAnyWritten(long[] labels, long since, Writer asker) {
        for (long label : labels) {
            if (isWritten(label, since, Change.PUT_AFTER_MISS, asker)) {
                return true;
            }
        }
        return false;
    }

    /** The word that has this label and change already, or else the oldest. */
    private static int wayFor(long name, AtomicLongArray all, int bucket) {
        int oldest = bucket;
        long oldestMoment = Moments.NEVER;
        for (int at = bucket; at < bucket + WAYS; at++) {
            long word = all.get(at);
            if (word == 0 || (word & (MARK | CHANGE)) == name) {
                return at;
            }
            if (word >>> MOMENT_SHIFT < oldestMoment) {
                oldest = at;
                oldestMoment = word >>> MOMENT_SHIFT;
            }
        }
        return oldest;
    }

    private static void raise(AtomicLongArray all, int at, long moment) {
        long before = all.get(at);
        while (before < moment && !all.compareAndSet(at, before, moment)) {
            before = all.get(at);
        }
    }

    private static int bucketOf(long hash) {
        return ((int) (hash >>> 32) & (BUCKETS - 1)) * (WAYS + 1);
    }

    private static int placeOfSection(long label) {
        return SECTIONS_AT + (Labels.section(label) & (SECTIONS - 1));
    }

    private AtomicLongArray words() {
        if (words.get() == null) {
            words.compareAndSet(null, new AtomicLongArray(SECTIONS_AT + SECTIONS));
        }
        return requireNonNull(words.get());
    }
}

package dev.lru.freshness;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The cached values that one call's method has used: their labels, and the earliest time at which one stops being
 * fresh. Thread-safe, since a future or a publisher may finish anywhere.
 */
final class Reads {

    /** Past so many keys of one cache, a value depends on that cache as a whole. */
    static final int MOST_KEYS = 1_000;

    /** Past so many tags, it goes with any tag. */
    static final int MOST_TAGS = 10_000;

    /** The labels that belong to one manager. */
    private static final class LabelSet {
        long[] labels = new long[4];
        int size;
        boolean tidy;

        void add(long label) {
            if (size == labels.length) {
                tidy();
                labels = Arrays.copyOf(labels, 2 * size + 4);
            }
            labels[size++] = label;
            tidy = false;
        }

        /** Sorts, drops repeats, and replaces a section that has too many by its whole. The array is then left alone. */
        long[] tidy() {
            if (!tidy) {
                Arrays.sort(labels, 0, size);
                int kept = 0;
                for (int from = 0; from < size; ) {
                    int section = Labels.section(labels[from]);
                    int start = kept;
                    for (; from < size && Labels.section(labels[from]) == section; from++) {
                        if (kept == start || labels[kept - 1] != labels[from]) {
                            labels[kept++] = labels[from];
                        }
                    }
                    if (Labels.isWhole(labels[start])
                            || kept - start > (section == Labels.TAGS ? MOST_TAGS : MOST_KEYS + 1)) {
                        labels[start] = Labels.whole(section);
                        kept = start + 1;
                    }
                }
                labels = Arrays.copyOf(labels, kept);
                size = kept;
                tidy = true;
            }
            return labels;
        }
    }

    private final IdentityHashMap<Freshness, LabelSet> byManager = new IdentityHashMap<>(1);

    /** The deadline is on this cache's clock. */
    private @Nullable Entries clock;

    private long deadline = Lifetimes.NEVER;

    /** Notes a lookup, with what it found. */
    synchronized void add(GuardedCache cache, Key key, @Nullable Entry found) {
        if (!cache.isPlainStore()) {
            LabelSet labels = of(cache.freshness);
            labels.add(cache.labelOf(key));
            labels.add(Labels.someKey(cache.section));
            if (found != null) {
                add(cache, found);
            }
        }
    }

    /** Notes what a value rests on. */
    synchronized void add(GuardedCache cache, Entry entry) {
        add(cache.freshness, entry.labels());
        limit(cache.entries, entry.freshUntil());
    }

    synchronized void add(Freshness manager, long[] labels) {
        for (long label : labels) {
            of(manager).add(label);
        }
    }

    void addTo(Reads other) {
        IdentityHashMap<Freshness, long[]> labels = new IdentityHashMap<>(1);
        Entries deadlineClock;
        long until;
        synchronized (this) {
            byManager.forEach((manager, set) -> labels.put(manager, set.tidy()));
            deadlineClock = clock;
            until = deadline;
        }
        labels.forEach(other::add);
        if (deadlineClock != null) {
            other.limit(deadlineClock, until);
        }
    }

    private synchronized void limit(Entries on, long until) {
        if (until != Lifetimes.NEVER && until < deadlineOn(on)) {
            clock = on;
            deadline = until;
        }
    }

    /** The array must not be changed. */
    synchronized long[] labels(Freshness manager) {
        LabelSet set = byManager.get(manager);
        return set == null ? Entry.NO_LABELS : set.tidy();
    }

    /** Each cache may have a clock of its own. They are read in the order that errs on the early side. */
    synchronized long deadlineOn(Entries other) {
        if (clock == null || clock == other) {
            return deadline;
        }
        long now = other.now();
        long left = deadline - clock.now();
        return left > 0 ? Lifetimes.plus(now, left) : Math.max(1, now + left);
    }

    private LabelSet of(Freshness manager) {
        return byManager.computeIfAbsent(manager, absent -> new LabelSet());
    }
}

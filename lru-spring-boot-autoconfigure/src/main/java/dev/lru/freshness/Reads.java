package dev.lru.freshness;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The cached values that one call's method has used: their labels, and the earliest time at which one stops being
 * fresh. Thread-safe, since a future or a publisher may finish anywhere.
 */
final class Reads {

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

        /** The array is then left alone. */
        long[] tidy() {
            if (!tidy) {
                labels = Labels.tidy(labels, size);
                size = labels.length;
                tidy = true;
            }
            return labels;
        }
    }

    private final IdentityHashMap<Freshness, LabelSet> byManager = new IdentityHashMap<>(1);

    /** The deadline is on this cache's clock. */
    private @Nullable Entries clock;

    private long deadline = Lifetimes.NEVER;

    /** Gives a value the labels and the deadline of what it was computed from, and of its annotations. */
    static void describe(Author author, Key key, @Nullable Reads used, Extras added) {
        GuardedCache cache = author.cache;
        // Rule 13: what a plain store holds is no copy of anything.
        if (used != null && !cache.isPlainStore()) {
            author.labels = used.labels(cache.freshness);
            author.deadline = used.deadlineOn(cache.entries);
            // A put would otherwise evict itself.
            author.labels = Labels.without(author.labels, cache.labelOf(key));
        }
        if (added.isTagged()) {
            author.labels = Labels.union(author.labels, added.labelsIn(cache.freshness));
        }
        if (added.lifetime() != null) {
            long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(added.lifetime()));
            author.deadline = Math.min(author.deadline, Lifetimes.plus(cache.entries.now(), nanos));
        }
    }

    /** Notes a lookup, with what it found. */
    synchronized void add(GuardedCache cache, Key key, @Nullable Entry found) {
        if (!cache.isPlainStore()) {
            LabelSet labels = of(cache.freshness);
            labels.add(cache.labelOf(key));
            labels.add(Labels.someKey(cache.section));
            if (found != null) {
                add(cache.freshness, found.labels());
                limit(cache.entries, found.freshUntil());
            }
        }
    }

    synchronized void add(Freshness manager, long[] labels) {
        LabelSet set = of(manager);
        for (long label : labels) {
            set.add(label);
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
    private synchronized long deadlineOn(Entries other) {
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

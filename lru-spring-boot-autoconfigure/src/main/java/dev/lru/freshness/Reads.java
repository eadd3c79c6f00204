package dev.lru.freshness;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Labels;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The cached values that one call's method has used: their labels, and the earliest time at which one stops being
 * fresh. Thread-safe, since a future or a publisher may finish anywhere.
 */
final class Reads {

    /** Up to here, dropping the repeats as the array grows would cost more than it saves. */
    private static final int MOST_UNSORTED = 2_000;

    private long[] labels = new long[4];
    private int size;

    /** Whether the array is sorted, full and handed out. It is then left alone. */
    private boolean tidy;

    /** The cache on whose clock the deadline is. */
    private @Nullable Entries clock;

    private long deadline = Lifetimes.NEVER;

    /** Gives a value the labels and the deadline of what it was computed from, and of its annotations. */
    static void describe(Author author, @Nullable Reads used, Extras added) {
        Entries entries = author.cache.entries;
        long[] labels = used == null ? Entry.NO_LABELS : used.labels();
        long deadline = used == null ? Lifetimes.NEVER : used.deadlineOn(entries);
        if (added.isTagged()) {
            labels = Labels.union(labels, added.labelsIn(author.cache.group));
        }
        if (added.lifetime() != null) {
            long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(added.lifetime()));
            deadline = Math.min(deadline, Lifetimes.plus(entries.now(), nanos));
        }
        author.restingOn(labels, deadline);
    }

    /** Notes a lookup, with what it found. */
    synchronized void add(GuardedCache cache, Key key, @Nullable Entry found) {
        add(cache.labelOf(key));
        add(Labels.someKey(cache.section));
        if (found != null) {
            add(found.labels());
            limit(cache.entries, found.freshUntil());
        }
    }

    synchronized void add(long[] more) {
        for (long label : more) {
            add(label);
        }
    }

    synchronized void add(long label) {
        if (size == labels.length) {
            long[] kept = size < MOST_UNSORTED ? labels : labels();
            labels = Arrays.copyOf(kept, 2 * size + 4);
        }
        labels[size++] = label;
        tidy = false;
    }

    void addTo(Reads other) {
        other.add(labels());
        Entries deadlineClock;
        long until;
        synchronized (this) {
            deadlineClock = clock;
            until = deadline;
        }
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
    synchronized long[] labels() {
        if (!tidy) {
            labels = Labels.tidy(labels, size);
            size = labels.length;
            tidy = true;
        }
        return labels;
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
}

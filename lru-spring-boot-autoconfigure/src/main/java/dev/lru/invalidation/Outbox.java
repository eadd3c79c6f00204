package dev.lru.invalidation;

import static dev.lru.freshness.guard.Peers.NO_DIGEST;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.lru.freshness.ledger.Moments;
import dev.lru.invalidation.Eviction.Reach;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The evictions that wait to be sent. Writers never wait for room.
 *
 * <p>Evictions keep their order, repeats included. A load may read through a cache that tracks nothing, such as a
 * Hibernate region, so an instance that evicted the outer cache before the inner would refill it with the old row.
 */
final class Outbox {

    /** Over two seconds of 100,000 writes a second, in about 12 MB. */
    static final int CAPACITY = 1 << 18;

    /** @param incomplete whether evictions were given up, so that the other instances must distrust every cache */
    record Taken(List<Eviction> evictions, boolean incomplete) {}

    private final LinkCounts counts;
    private List<Eviction> waiting = new ArrayList<>();
    private boolean incomplete;
    private boolean woken;

    /** The writes that have begun, and whose evictions have not been added yet. */
    private int expected;

    /** A moment before each expected write whose eviction has not been taken. */
    private long untakenSince = Moments.NEVER;

    private volatile long unconfirmedSince = Moments.NEVER;

    Outbox(LinkCounts counts) {
        this.counts = counts;
    }

    /** Notes a write that is about to take effect, and that an {@link #add} will follow. */
    synchronized void expect() {
        expected++;
        untakenSince = Math.min(untakenSince, Moments.now());
        unconfirmedSince = Math.min(unconfirmedSince, untakenSince);
    }

    /** Redis has confirmed every eviction that has been taken. */
    synchronized void confirmTaken() {
        unconfirmedSince = untakenSince;
    }

    /** A moment before each expected write whose eviction Redis has not confirmed, or {@link Moments#NEVER}. */
    long unconfirmedSince() {
        return unconfirmedSince;
    }

    synchronized void add(Reach reach, long cache, long key, long value) {
        expected = Math.max(0, expected - 1);
        try {
            if (waiting.size() >= CAPACITY) {
                collapse();
            }
            Eviction eviction = new Eviction(reach, cache, key, value);
            // Every write of a key with no stable form is the same eviction, and costs the receivers a clear.
            if (waiting.isEmpty() || !eviction.equals(waiting.get(waiting.size() - 1))) {
                waiting.add(eviction);
            }
        } catch (Error noMemory) {
            // The write has taken effect here, so the other instances must still hear of it.
            incomplete = true;
            throw noMemory;
        } finally {
            notifyAll();
        }
    }

    /** Frees about half of the room or more, by replacing the evictions of each busy cache with one of the whole. */
    private void collapse() {
        Map<Long, Long> sizes = waiting.stream().collect(groupingBy(Eviction::cache, counting()));
        long halfOfAverage = waiting.size() / sizes.size() / 2;
        Map<Long, Eviction> wholeCaches = new HashMap<>();
        List<Eviction> kept = new ArrayList<>();
        for (Eviction eviction : waiting) {
            long cache = eviction.cache();
            if (sizes.getOrDefault(cache, 0L) <= halfOfAverage) {
                kept.add(eviction);
            } else if (eviction.reach() == Reach.LABEL) {
                incomplete = true;
            } else if (eviction.reach() == Reach.CACHE) {
                wholeCaches.put(cache, eviction);
            } else {
                wholeCaches.putIfAbsent(cache, new Eviction(Reach.UNNAMED_KEYS, cache, NO_DIGEST, NO_DIGEST));
            }
        }
        // First in case a busy cache is an inner one, and last in case it is an outer one.
        kept.addAll(0, wholeCaches.values());
        kept.addAll(wholeCaches.values());
        waiting = kept;
        counts.add(LinkEvent.COLLAPSE);
    }

    /** Notes an eviction that cannot be sent. */
    synchronized void markIncomplete() {
        incomplete = true;
        notifyAll();
    }

    /** Takes everything as soon as there is anything. Returns nothing once the time is up, or on {@link #wake}. */
    synchronized Taken take(long waitNanos) throws InterruptedException {
        long end = System.nanoTime() + waitNanos;
        for (long left = waitNanos; size() == 0 && !woken && left > 0; left = end - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        Taken taken = new Taken(waiting, incomplete);
        waiting = new ArrayList<>();
        incomplete = false;
        woken = false;
        if (expected == 0) {
            untakenSince = Moments.NEVER;
        }
        return taken;
    }

    /** Ends the wait of the present or next {@link #take}. */
    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    synchronized int size() {
        return waiting.size() + (incomplete ? 1 : 0);
    }
}

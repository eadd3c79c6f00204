package dev.lru.invalidation;

import dev.lru.core.LruClock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies the other instances' evictions, and clears every cache whenever one may have been missed.
 *
 * <p>One server delivers a channel's messages in one order, and the {@link Sender} has each heartbeat's server verified
 * as the one that all instances use. So when this instance's own heartbeat comes back, everything published before it
 * has been applied, or else the subscription was renewed in between, which clears. A clear settles every earlier
 * write, heard or not. The staleness bound holds as long as an echo or a clear comes often enough.
 *
 * <p>One thread drives a receiver; any thread may read its state.
 */
final class Receiver {

    /**
     * Another instance, by its last message.
     *
     * @param publishedAfterNanos a moment before that message, which may have waited long in a socket to be heard
     */
    private record Peer(long sequence, long heardAtNanos, long publishedAfterNanos) {}

    private final long self;
    private final SharedCaches shared;
    private final Replicas caches;
    private final StalenessDeadline deadline;
    private final Timing timing;
    private final LinkCounts counts;
    private final LruClock clock;
    private final Runnable onEcho;
    private final Map<Long, Peer> peers = new HashMap<>();
    private long checkedAtNanos;
    private boolean subscribedBefore;

    /** Whether, since the last clear for safety, an instance was heard whose writes do not reach the shared ledger. */
    private boolean heardUnrecorded;

    private volatile long confirmedAtNanos;
    private volatile boolean confirmedOnce;
    private volatile long roundTripNanos;
    private volatile int peerCount;

    Receiver(long self, SharedCaches shared, LruClock clock, Runnable onEcho) {
        this.self = self;
        this.shared = shared;
        this.caches = shared.replicas;
        this.deadline = shared.deadline;
        this.timing = shared.timing;
        this.counts = shared.counts;
        this.clock = clock;
        this.onEcho = onEcho;
        this.checkedAtNanos = clock.nanoTime();
        this.confirmedAtNanos = deadline.clearedAtNanos();
    }

    void subscribed() {
        if (subscribedBefore) {
            clearForSafety("the subscription was renewed");
        } else {
            // Routine at each start, and the caches are usually empty, so it is not counted as a fault.
            subscribedBefore = true;
            deadline.clear();
        }
    }

    void lost() {
        clearForSafety("messages arrived but could not be applied");
        counts.add(LinkEvent.GAP);
    }

    /** A missed write has reached the shared ledger all the same, unless its instance does not record there. */
    private void clearForSafety(String reason) {
        if (heardUnrecorded) {
            heardUnrecorded = false;
            shared.voidSharedValues();
        }
        deadline.clearForSafety(reason);
    }

    void receive(byte[] bytes, long arrivedAtNanos) {
        int start = 1 + SharedLedger.POSITION_BYTES;
        boolean positioned = bytes.length > start && bytes[0] == SharedLedger.POSITIONED;
        byte[] position = positioned ? Arrays.copyOfRange(bytes, 1, start) : null;
        SharedLedger ledger = shared.ledger;
        boolean recorded = ledger == null || (position != null && ledger.knows(position));
        Message message = MessageFormat.read(positioned ? Arrays.copyOfRange(bytes, start, bytes.length) : bytes);
        if (message == null) {
            counts.add(LinkEvent.MESSAGE_REJECTED);
            if (arrivedAtNanos - deadline.clearedAtNanos() >= 0) {
                heardUnrecorded = true;
                clearForSafety("a message could not be read");
            }
        } else if (message.sender() == self) {
            echoed(message);
        } else {
            counts.add(LinkEvent.MESSAGE_RECEIVED);
            heardUnrecorded |= !positioned;
            // A sender repeats a message whose confirmation it lost. A plain store may have a new entry by then.
            List<Eviction> evictions = follow(message, arrivedAtNanos) ? message.evictions() : List.of();
            if (ledger != null && !recorded) {
                evictions.forEach(eviction -> ledger.recordForeign(eviction.label()));
                ledger.flush();
            }
            evictions.forEach(caches::apply);
            counts.add(evictions, LinkEvent.KEY_RECEIVED, LinkEvent.TAG_RECEIVED);
        }
        if (ledger != null && position != null && message != null) {
            ledger.reached(position);
        }
    }

    private void echoed(Message message) {
        roundTripNanos = clock.nanoTime() - message.madeAtNanos();
        if (message.isHeartbeat() && message.madeAtNanos() - confirmedAtNanos >= 0) {
            confirmedAtNanos = message.madeAtNanos();
            confirmedOnce = true;
            moveDeadline();
            onEcho.run();
        }
    }

    /** Any peer may have died just after its last message, with writes unsent. */
    private void moveDeadline() {
        long settled = confirmedAtNanos;
        for (Peer peer : peers.values()) {
            if (peer.publishedAfterNanos() - settled < 0) {
                settled = peer.publishedAfterNanos();
            }
        }
        deadline.settledUntil(settled);
    }

    /** Notes the message's number, clears for a gap, and returns whether the number is new. */
    private boolean follow(Message message, long arrivedAtNanos) {
        Peer known = peers.get(message.sender());
        long seen = known == null ? 0 : known.sequence();
        if (message.leaving()) {
            peers.remove(message.sender());
        } else {
            peers.put(message.sender(), new Peer(Math.max(seen, message.sequence()), arrivedAtNanos, confirmedAtNanos));
        }
        peerCount = peers.size();
        if (message.earlier() > seen) {
            // What a peer wrote before our last clear, as before we started, cannot have left anything stale.
            long missedAge = message.madeAtNanos() - message.earlierAtNanos();
            boolean sinceClear = missedAge <= arrivedAtNanos - deadline.clearedAtNanos();
            if (sinceClear || known != null) {
                counts.add(LinkEvent.GAP);
            }
            if (sinceClear) {
                clearForSafety("messages from another instance are missing");
            }
        }
        return message.sequence() > seen;
    }

    /** Clears if this instance, or another, has been unheard for too long. Cheap to call more often than needed. */
    void check() {
        long now = clock.nanoTime();
        if (now - checkedAtNanos < timing.checkNanos()) {
            return;
        }
        checkedAtNanos = now;
        moveDeadline();
        long patience = timing.patienceNanos();
        if (now - deadline.clearedAtNanos() < patience) {
            return;
        }
        if (now - confirmedAtNanos >= patience) {
            clearForSafety("this instance is out of touch");
        } else if (peers.values().removeIf(peer -> now - peer.heardAtNanos() >= patience)) {
            // The peer may have died with writes unsent. A peer that is only cut off sends them when it returns.
            peerCount = peers.size();
            heardUnrecorded = true;
            clearForSafety("another instance fell silent");
        }
    }

    /** How long the caller may wait before the next {@link #check}. */
    long nanosToCheck() {
        return timing.checkNanos() - (clock.nanoTime() - checkedAtNanos);
    }

    /** Whether the heartbeat made at that moment, or a later one, has come back. */
    boolean hasConfirmed(long madeAtNanos) {
        return confirmedAtNanos - madeAtNanos >= 0;
    }

    boolean isInTouch() {
        return confirmedOnce && unconfirmedNanos() < timing.patienceNanos();
    }

    /** The last message's way through Redis and back, or, while out of touch, the time since it was last in touch. */
    long lagNanos() {
        return isInTouch() ? roundTripNanos : unconfirmedNanos();
    }

    private long unconfirmedNanos() {
        return clock.nanoTime() - confirmedAtNanos;
    }

    int peers() {
        return peerCount;
    }
}

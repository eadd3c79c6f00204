package dev.lru.invalidation;

import dev.lru.core.LruClock;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Applies the other instances' evictions, and clears every cache whenever one may have been missed.
 *
 * <p>Redis delivers a channel's messages in one order. So when this instance's own message comes back, everything
 * published before it has been applied, or else the subscription was renewed in between, which clears. A clear settles
 * every write before it, heard or not. The staleness bound holds as long as one of the two happens often enough.
 *
 * <p>One thread drives a receiver; any may read its state.
 */
final class Receiver {

    private static final Log logger = LogFactory.getLog(Receiver.class);

    private record Peer(long sequence, long heardAtNanos) {}

    private final long self;
    private final SharedCaches caches;
    private final Timing timing;
    private final Counts counts;
    private final LruClock clock;
    private final Runnable onEcho;
    private final Map<Long, Peer> peers = new HashMap<>();
    private long clearedAtNanos;
    private long checkedAtNanos;
    private boolean subscribedBefore;
    private volatile long confirmedAtNanos;
    private volatile boolean confirmedOnce;
    private volatile long roundTripNanos;
    private volatile int peerCount;

    Receiver(long self, SharedCaches caches, Timing timing, LruClock clock, Runnable onEcho) {
        this.self = self;
        this.caches = caches;
        this.timing = timing;
        this.counts = caches.counts();
        this.clock = clock;
        this.onEcho = onEcho;
        long now = clock.nanoTime();
        this.clearedAtNanos = now;
        this.checkedAtNanos = now;
        this.confirmedAtNanos = now;
    }

    void subscribed() {
        if (subscribedBefore) {
            clear("the subscription was renewed");
        } else {
            // Routine at each start, and the caches are usually empty, so it is not counted as a fault.
            subscribedBefore = true;
            clearedAtNanos = clock.nanoTime();
            caches.clearAll();
        }
    }

    void lost() {
        counts.add(LinkEvent.GAP);
        clear("messages arrived but could not be applied");
    }

    void receive(byte[] bytes, long arrivedAtNanos) {
        Message message = MessageFormat.read(bytes);
        if (message == null) {
            counts.add(LinkEvent.MESSAGE_REJECTED);
            if (arrivedAtNanos - clearedAtNanos >= 0) {
                clear("a message could not be read");
            }
        } else if (message.sender() == self) {
            confirm(message.madeAtNanos());
        } else {
            counts.add(LinkEvent.MESSAGE_RECEIVED);
            follow(message, arrivedAtNanos);
            for (Eviction eviction : message.evictions()) {
                caches.apply(eviction);
                counts.add(LinkEvent.KEY_RECEIVED, eviction.keys().length);
            }
        }
    }

    private void confirm(long madeAtNanos) {
        roundTripNanos = clock.nanoTime() - madeAtNanos;
        if (madeAtNanos - confirmedAtNanos > 0) {
            confirmedAtNanos = madeAtNanos;
        }
        confirmedOnce = true;
        onEcho.run();
    }

    private void follow(Message message, long arrivedAtNanos) {
        Peer known = peers.get(message.sender());
        long seen = known == null ? 0 : known.sequence();
        if (message.leaving()) {
            peers.remove(message.sender());
        } else {
            peers.put(message.sender(), new Peer(Math.max(seen, message.sequence()), arrivedAtNanos));
        }
        peerCount = peers.size();
        if (message.earlier() > seen) {
            // What a peer wrote before our last clear, as before we started, cannot have left anything stale.
            long missedAge = message.madeAtNanos() - message.earlierAtNanos();
            boolean sinceClear = missedAge <= arrivedAtNanos - clearedAtNanos;
            if (sinceClear || known != null) {
                counts.add(LinkEvent.GAP);
            }
            if (sinceClear) {
                clear("messages from another instance are missing");
            }
        }
    }

    /** Clears if this instance, or another, has been unheard for too long. Cheap to call more often than needed. */
    void check() {
        long now = clock.nanoTime();
        if (now - checkedAtNanos < timing.checkNanos()) {
            return;
        }
        checkedAtNanos = now;
        long patience = timing.patienceNanos();
        if (now - clearedAtNanos < patience) {
            return;
        }
        if (now - confirmedAtNanos >= patience) {
            clear("this instance is out of touch");
        } else if (peers.values().removeIf(peer -> now - peer.heardAtNanos() >= patience)) {
            // It may have died with writes unsent. If it is only cut off, it sends its later ones when it returns.
            peerCount = peers.size();
            clear("another instance fell silent");
        }
    }

    /** How long the caller may wait before the next {@link #check}. */
    long nanosToCheck() {
        return timing.checkNanos() - (clock.nanoTime() - checkedAtNanos);
    }

    private void clear(String reason) {
        logger.debug("Clearing every cache, because " + reason);
        clearedAtNanos = clock.nanoTime();
        caches.clearAll();
        counts.add(LinkEvent.SAFETY_CLEAR);
    }

    boolean isInTouch() {
        return confirmedOnce && unconfirmedNanos() < timing.patienceNanos();
    }

    /** The last message's way through Redis and back, or, while out of touch, the time since one came back. */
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

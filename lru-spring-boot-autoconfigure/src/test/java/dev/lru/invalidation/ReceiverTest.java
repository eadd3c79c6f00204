package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The receiver's rules, on a clock that the test moves. The staleness bound is 5 seconds. */
class ReceiverTest {

    private static final long SELF = 1;
    private static final long SECOND = 1_000_000_000;

    private final LruCacheManager manager = new LruCacheManager();
    private final LruCache books = manager.getCache("books");
    private final SharedCaches caches = new SharedCaches();
    // Starts just short of the wrap-around, which nanoTime() is allowed to pass.
    private long now = Long.MAX_VALUE - 2 * SECOND;
    private final Receiver receiver = new Receiver(SELF, caches, Timing.of(Duration.ofSeconds(5)), () -> now, () -> {});

    @BeforeEach
    void subscribeAndFill() {
        caches.add(manager);
        receiver.subscribed();
        passInTouch(1);
        fill();
    }

    @AfterEach
    void close() {
        manager.close();
    }

    @Test
    void evictsExactlyTheKeyNamed() {
        deliver(new Peer().evict("b"));

        assertThat(keys()).containsExactly("a", "c");
    }

    @Test
    void ignoresItsOwnEvictions() {
        deliver(new Message(SELF, 0, now, now, false, evictionOf("books", "a")));

        assertThat(keys()).hasSize(3);
    }

    @Test
    void anEvictionForACacheNotYetMadeMakesNone() {
        deliver(new Message(2, 0, now, now, false, evictionOf("authors", "a")));

        assertThat(manager.getCacheNames()).containsExactly("books");
        assertThat(keys()).hasSize(3);
    }

    @Test
    void aMessageSentTwiceIsNoGap() {
        Peer peer = new Peer();
        Message first = peer.evict("a");
        deliver(first);
        deliver(peer.evict("b"));
        deliver(first);
        deliver(peer.heartbeat());

        assertThat(keys()).containsExactly("c");
        assertThat(caches.counts().get(LinkEvent.GAP)).isZero();
    }

    @Test
    void theHeartbeatAfterALostEvictionClearsOnce() {
        Peer peer = new Peer();
        deliver(peer.heartbeat());
        peer.evict("a");
        passInTouch(1);

        deliver(peer.heartbeat());
        assertThat(keys()).isEmpty();

        fill();
        deliver(peer.heartbeat());
        assertThat(keys()).hasSize(3);
        assertThat(caches.counts().get(LinkEvent.GAP)).isOne();
    }

    @Test
    void firstContactClearsNothingWhenThePeersWritesCameBeforeTheSubscription() {
        Peer peer = new Peer();
        peer.evict("a");
        passInTouch(1);
        receiver.subscribed();
        fill();
        passInTouch(1);

        deliver(peer.heartbeat());

        assertThat(keys()).hasSize(3);
        assertThat(receiver.peers()).isOne();
    }

    @Test
    void firstContactClearsWhenThePeersFirstWriteWasLost() {
        Peer peer = new Peer();
        peer.evict("a");
        passInTouch(1);

        deliver(peer.heartbeat());

        assertThat(keys()).isEmpty();
    }

    @Test
    void aRenewedSubscriptionClears() {
        receiver.subscribed();

        assertThat(keys()).isEmpty();
    }

    @Test
    void aPeerThatLeavesClearsNothing() {
        Peer peer = new Peer();
        deliver(peer.heartbeat());
        deliver(peer.next(true, List.of()));
        passInTouch(60);

        assertThat(keys()).hasSize(3);
        assertThat(receiver.peers()).isZero();
    }

    @Test
    void aSilentPeerClearsOnceWithinTheBoundAndReturnsWithoutAnother() {
        Peer peer = new Peer();
        deliver(peer.evict("a"));
        passInTouch(2);
        assertThat(keys()).hasSize(2);
        passInTouch(2);
        assertThat(keys()).isEmpty();

        fill();
        passInTouch(60);
        deliver(peer.evict("b"));

        assertThat(keys()).containsExactly("a", "c");
    }

    @Test
    void outOfTouchNoEntryOutlivesTheBoundAndCachingResumesAfterwards() {
        for (int round = 0; round < 5; round++) {
            fill();
            for (int second = 0; second < 4; second++) {
                now += SECOND;
                receiver.check();
            }
            assertThat(keys()).isEmpty();
            assertThat(receiver.isInTouch()).isFalse();
        }
        assertThat(receiver.lagNanos()).isEqualTo(20 * SECOND);

        passInTouch(1);
        fill();
        passInTouch(60);

        assertThat(keys()).hasSize(3);
        assertThat(receiver.isInTouch()).isTrue();
    }

    @Test
    void heartbeatsThatComeBackLateDoNotCountAsTouch() {
        long first = now;
        for (int beat = 1; beat <= 8; beat++) {
            now += SECOND;
            long madeAt = first + beat * SECOND / 2;
            deliver(new Message(SELF, 0, madeAt, madeAt, false, List.of()));
            receiver.check();
        }

        assertThat(keys()).isEmpty();
    }

    @Test
    void everyUnreadableMessageClearsAndIsCounted() {
        Random random = new Random(11);
        for (int round = 1; round <= 200; round++) {
            byte[] noise = new byte[random.nextInt(100)];
            random.nextBytes(noise);
            fill();

            receiver.receive(noise, ++now);

            assertThat(keys()).isEmpty();
            assertThat(caches.counts().get(LinkEvent.MESSAGE_REJECTED)).isEqualTo(round);
        }
    }

    @Test
    void anOverflowingInboxClears() throws InterruptedException {
        Inbox inbox = new Inbox();
        byte[] full = MessageFormat.write(new Message(2, 0, now, now, false, List.of(new Eviction(1, new long[8000]))));
        for (int held = 0; held <= Inbox.MAX_BYTES; held += full.length) {
            inbox.received(full);
        }

        inbox.deliverTo(receiver, 0);

        assertThat(keys()).isEmpty();
        assertThat(caches.counts().get(LinkEvent.GAP)).isOne();
    }

    private void fill() {
        Stream.of("a", "b", "c").forEach(key -> books.get(key, () -> "value"));
    }

    private List<Object> keys() {
        return books.getNativeCache().oldestFirst();
    }

    private void deliver(Message message) {
        receiver.receive(MessageFormat.write(message), now);
    }

    private void passInTouch(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now += SECOND;
            deliver(new Message(SELF, 0, now, now, false, List.of()));
            receiver.check();
        }
    }

    private static List<Eviction> evictionOf(String cache, String key) {
        return List.of(new Eviction(KeyDigest.of(cache), new long[] {KeyDigest.of(key)}));
    }

    /** Another instance, whose clock has a different origin. */
    private final class Peer {

        private static final long OFFSET = 123_456 * SECOND;

        private long sequence;
        private long sequenceAt = now + OFFSET;

        Message heartbeat() {
            return next(false, List.of());
        }

        Message evict(String key) {
            Message message = next(false, evictionOf("books", key));
            sequence = message.sequence();
            sequenceAt = message.madeAtNanos();
            return message;
        }

        Message next(boolean leaving, List<Eviction> evictions) {
            return new Message(2, sequence, now + OFFSET, sequenceAt, leaving, evictions);
        }
    }
}

package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.Eviction.Reach;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The receiver's rules, on a clock that the test moves. The staleness bound is 5 seconds. */
class ReceiverTest {

    private static final long BOOKS = KeyDigest.of("books");
    private static final long SELF = 1;
    private static final long SECOND = 1_000_000_000;

    // Starts just short of the wrap-around, which nanoTime() is allowed to pass.
    private long now = Long.MAX_VALUE - 2 * SECOND;
    private final SharedCaches caches = new SharedCaches(Duration.ofSeconds(5), () -> now);
    private final MemoryReplica books = new MemoryReplica(caches);
    private final Receiver receiver = new Receiver(SELF, caches, () -> now, () -> {});
    private final Peer loader = new Peer();

    @BeforeEach
    void subscribeAndFill() {
        caches.add(books);
        receiver.subscribed();
        passInTouch(1);
        fill();
    }

    @Test
    void evictsExactlyTheKeyNamed() {
        deliver(new Peer().evict("b"));

        assertThat(keys()).containsExactly("a", "c");
    }

    @Test
    void whatIsReadThroughOneCacheDuringASafetyClearDoesNotStayInAnother() {
        caches.add(new MemoryReplica(caches) {
            private boolean holdsTheOldRow = true;

            @Override
            public void clearAll() {
                if (holdsTheOldRow) {
                    books.fillAll("b");
                    holdsTheOldRow = false;
                }
            }
        });

        receiver.lost();

        assertThat(keys()).isEmpty();
    }

    @Test
    void aPeersEqualValueSparesOnlyTheObjectThatWasLoadedAndNotWrittenSince() {
        List<Runnable> writes = List.of(
                () -> caches.written(BOOKS, KeyDigest.of("a")),
                () -> caches.cleared(BOOKS),
                () -> caches.evictedByPredicate(BOOKS),
                () -> deliver(loader.evict("a")),
                () -> deliver(loadOf(new ArrayList<>(List.of("other")))),
                () -> receiver.lost());
        for (Runnable write : writes) {
            List<String> row = new ArrayList<>(List.of("first"));
            books.putAfterMiss("a", row);
            deliver(loadOf(new ArrayList<>(row)));
            assertThat(keys()).contains("a");

            row.set(0, "changed in place");
            write.run();
            books.fill("a", row);
            deliver(loadOf(new ArrayList<>(List.of("first"))));

            assertThat(keys()).doesNotContain("a");
        }
    }

    @Test
    void aPeersNullSparesALoadedNull() {
        books.putAfterMiss("a", null);

        deliver(loadOf(null));

        assertThat(keys()).contains("a");
    }

    @Test
    void ignoresItsOwnEvictions() {
        deliver(new Message(SELF, 0, now, now, false, evictionOf("books", "a")));

        assertThat(keys()).hasSize(3);
    }

    @Test
    void anEvictionFromAnotherCacheSparesTheSameKeyHere() {
        deliver(new Message(2, 0, now, now, false, evictionOf("authors", "a")));

        assertThat(keys()).hasSize(3);
    }

    @Test
    void anEchoOfWritesProvesNoTouchSinceTheirServerWasNotVerified() {
        for (int second = 0; second < 3; second++) {
            now += SECOND;
            deliver(new Message(SELF, second, now, now, false, evictionOf("books", "x")));
            receiver.check();
        }

        assertThat(receiver.isInTouch()).isFalse();
        assertThat(keys()).isEmpty();
    }

    @Test
    void inTouchNoLookupClears() {
        Peer peer = new Peer();
        for (int second = 0; second < 60; second++) {
            deliver(peer.heartbeat());
            passInTouch(1);
            assertThat(books.lookUp("a")).isTrue();
        }
    }

    @Test
    void whatWaitedInTheSocketDuringAPauseLetsNoLookupPass() {
        Message beforeThePause = new Message(SELF, 0, now, now, false, List.of());
        now += 5 * SECOND;

        deliver(beforeThePause);
        deliver(new Peer().heartbeat());

        assertThat(books.lookUp("a")).isFalse();
    }

    @Test
    void aPauseDoesNotHideAPeerThatDiedJustBeforeIt() {
        deliver(new Peer().heartbeat());
        passInTouch(2);

        now += 3 * SECOND;

        assertThat(books.lookUp("a")).isFalse();
    }

    @Test
    void aMessageSentTwiceIsNoGapAndEvictsOnce() {
        Peer peer = new Peer();
        Message first = peer.evict("a");
        deliver(first);
        deliver(peer.evict("b"));
        books.fillAll("a");
        deliver(first);
        deliver(peer.heartbeat());

        assertThat(keys()).containsExactly("a", "c");
        assertThat(caches.counts.get(LinkEvent.GAP)).isZero();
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
        assertThat(caches.counts.get(LinkEvent.GAP)).isOne();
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
            assertThat(caches.counts.get(LinkEvent.MESSAGE_REJECTED)).isEqualTo(round);
        }
    }

    @Test
    void anOverflowingInboxClears() throws InterruptedException {
        Inbox inbox = new Inbox(() -> {});
        byte[] full = MessageFormat.write(
                new Message(2, 0, now, now, false, Collections.nCopies(2000, new Eviction(Reach.KEY, 1, 1, 0))));
        for (int held = 0; held <= Inbox.MAX_BYTES; held += full.length) {
            inbox.received(full);
        }

        inbox.deliverTo(receiver);

        assertThat(keys()).isEmpty();
        assertThat(caches.counts.get(LinkEvent.GAP)).isOne();
    }

    private void fill() {
        books.fillAll("a", "b", "c");
    }

    private List<String> keys() {
        return books.keys();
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

    private Message loadOf(Object value) {
        Eviction loaded = new Eviction(Reach.LOADED_KEY, BOOKS, KeyDigest.of("a"), ValueDigest.of(value));
        return loader.send(List.of(loaded));
    }

    private static List<Eviction> evictionOf(String cache, String key) {
        return List.of(new Eviction(Reach.KEY, KeyDigest.of(cache), KeyDigest.of(key), 0));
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
            return send(evictionOf("books", key));
        }

        Message send(List<Eviction> evictions) {
            Message message = next(false, evictions);
            sequence = message.sequence();
            sequenceAt = message.madeAtNanos();
            return message;
        }

        Message next(boolean leaving, List<Eviction> evictions) {
            return new Message(2, sequence, now + OFFSET, sequenceAt, leaving, evictions);
        }
    }
}

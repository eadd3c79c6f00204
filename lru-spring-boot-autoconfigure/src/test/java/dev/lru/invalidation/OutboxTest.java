package dev.lru.invalidation;

import static dev.lru.freshness.Peers.NO_DIGEST;
import static dev.lru.invalidation.RecordingReplica.describe;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutboxTest {

    private final Counts counts = new Counts();
    private final Outbox outbox = new Outbox(counts);

    @Test
    void waitingWritesAreTakenTogetherAndOnce() throws InterruptedException {
        outbox.evict(1, 10, NO_DIGEST);
        outbox.evict(2, 20, 7);
        outbox.evict(1, 11, NO_DIGEST);
        outbox.evictTag(5);
        outbox.evictTag(5);

        assertThat(outbox.size()).isEqualTo(4);
        assertThat(take()).containsExactlyInAnyOrder("1/10", "1/11", "2/20 unless 7", "tag 5");
        assertThat(take()).isEmpty();
    }

    @Test
    void aCopyIsSparedOnlyIfEveryWaitingWriteOfItsKeyWouldSpareIt() throws InterruptedException {
        Map<Long, List<Long>> valuesByKey = Map.of(
                10L, List.of(7L, 7L),
                11L, List.of(7L, NO_DIGEST),
                12L, List.of(NO_DIGEST, 7L),
                13L, List.of(7L, 8L),
                14L, List.of(7L, 8L, 7L));
        valuesByKey.forEach((key, values) -> values.forEach(value -> outbox.evict(1, key, value)));

        assertThat(take()).containsExactlyInAnyOrder("1/10 unless 7", "1/11", "1/12", "1/13", "1/14");
    }

    @Test
    void randomWritesCoalesceAsInAMap() throws InterruptedException {
        Random random = new Random(3);
        long[] keys = random.longs(3000).toArray();
        Map<Long, Long> expected = new HashMap<>();
        for (int write = 0; write < 5000; write++) {
            long key = keys[random.nextInt(keys.length)];
            long value = random.nextInt(3);
            outbox.evict(1, key, value);
            expected.merge(key, value, (one, other) -> one.equals(other) ? one : NO_DIGEST);
        }

        assertThat(outbox.size()).isEqualTo(expected.size());
        assertThat(Set.copyOf(take()))
                .isEqualTo(expected.entrySet().stream()
                        .map(each -> describe(1, each.getKey(), each.getValue()))
                        .collect(Collectors.toSet()));
    }

    @Test
    void aClearCoversItsCachesKeysButNoTag() throws InterruptedException {
        outbox.evict(1, 10, NO_DIGEST);
        outbox.evictTag(5);
        outbox.clear(1);
        outbox.evict(1, 11, 7);

        assertThat(outbox.size()).isEqualTo(2);
        assertThat(take()).containsExactlyInAnyOrder("clear 1", "tag 5");
    }

    @Test
    void whenFullOnlyTheCacheWithTheMostKeysCollapses() throws InterruptedException {
        LongStream.rangeClosed(1, Outbox.MAX_DIGESTS).forEach(key -> outbox.evict(1, key, NO_DIGEST));
        outbox.evict(1, 1, NO_DIGEST);
        assertThat(outbox.size()).isEqualTo(Outbox.MAX_DIGESTS);

        outbox.evict(2, 20, NO_DIGEST);
        outbox.evictTag(5);

        assertThat(counts.get(LinkEvent.COLLAPSE)).isOne();
        assertThat(take()).containsExactlyInAnyOrder("clear 1", "2/20", "tag 5");
    }

    @Test
    void tooManyTagsBecomeAClearOfEveryCache() throws InterruptedException {
        outbox.evict(1, 10, NO_DIGEST);
        LongStream.rangeClosed(1, Outbox.MAX_DIGESTS + 10).forEach(outbox::evictTag);
        outbox.clear(2);

        assertThat(outbox.size()).isOne();
        assertThat(counts.get(LinkEvent.COLLAPSE)).isOne();
        assertThat(take()).containsExactly("clear all");

        outbox.evictTag(5);
        assertThat(take()).containsExactly("tag 5");
    }

    @Test
    @Timeout(60)
    void aWriteEndsTheSendersWait() throws InterruptedException {
        Thread sender = Thread.currentThread();
        new Thread(() -> {
                    while (sender.getState() != Thread.State.TIMED_WAITING) {
                        Thread.onSpinWait();
                    }
                    outbox.evictTag(5);
                })
                .start();

        assertThat(outbox.take(Long.MAX_VALUE).batch().size()).isOne();
    }

    private List<String> take() throws InterruptedException {
        Outbox.Taken taken = outbox.take(0);
        List<String> writes = new ArrayList<>(RecordingReplica.callsFor(List.of(taken.batch())));
        if (taken.clearAll()) {
            writes.add("clear all");
        }
        return writes;
    }
}

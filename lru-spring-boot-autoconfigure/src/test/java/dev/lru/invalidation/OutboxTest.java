package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutboxTest {

    private final Counts counts = new Counts();
    private final Outbox outbox = new Outbox(counts);

    @Test
    void waitingWritesAreTakenTogetherAndOnce() throws InterruptedException {
        outbox.evict(1, 10);
        outbox.evict(2, 20);
        outbox.evict(1, 11);

        assertThat(take()).isEqualTo(Map.of(1L, List.of(10L, 11L), 2L, List.of(20L)));
        assertThat(take()).isEmpty();
    }

    @Test
    void aClearStandsInForItsCachesKeys() throws InterruptedException {
        outbox.evict(1, 10);
        outbox.clear(1);
        outbox.evict(1, 11);

        assertThat(outbox.size()).isOne();
        assertThat(take()).isEqualTo(Map.of(1L, List.of()));
    }

    @Test
    void whenFullOnlyTheCacheWithTheMostKeysCollapses() throws InterruptedException {
        LongStream.rangeClosed(1, Outbox.MAX_KEYS).forEach(key -> outbox.evict(1, key));
        assertThat(outbox.size()).isEqualTo(Outbox.MAX_KEYS);

        outbox.evict(2, 20);

        assertThat(counts.get(LinkEvent.COLLAPSE)).isOne();
        assertThat(take()).isEqualTo(Map.of(1L, List.of(), 2L, List.of(20L)));
    }

    @Test
    @Timeout(60)
    void aWriteEndsTheSendersWait() throws InterruptedException {
        Thread sender = Thread.currentThread();
        new Thread(() -> {
                    while (sender.getState() != Thread.State.TIMED_WAITING) {
                        Thread.onSpinWait();
                    }
                    outbox.evict(1, 10);
                })
                .start();

        assertThat(outbox.take(Long.MAX_VALUE)).hasSize(1);
    }

    private Map<Long, List<Long>> take() throws InterruptedException {
        return outbox.take(0).stream()
                .collect(Collectors.toMap(
                        Eviction::cache,
                        each -> LongStream.of(each.keys()).boxed().toList()));
    }
}

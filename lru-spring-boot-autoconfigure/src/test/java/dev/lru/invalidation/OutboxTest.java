package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.guard.Peers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutboxTest {

    private final SharedCaches caches = new SharedCaches(Duration.ofSeconds(5));

    @Test
    void writesAreTakenOnceAndInTheirOrder() throws InterruptedException {
        caches.written(1, 10);
        caches.loaded(2, 20, "row");
        caches.labelEvicted(5);
        caches.cleared(1);
        caches.written(1, 10);

        assertThat(caches.outbox.size()).isEqualTo(5);
        assertThat(take()).containsExactly("KEY 1/10", "LOADED_KEY 2/20", "LABEL 0/5", "CACHE 1/0", "KEY 1/10");
        assertThat(take()).isEmpty();
    }

    @Test
    void keysThatCannotBeNamedAreNoClearAndHideNoOtherKey() throws InterruptedException {
        caches.written(1, 10);
        caches.written(1, Peers.NO_DIGEST);
        caches.loaded(1, Peers.NO_DIGEST, "row");
        caches.evictedByPredicate(1);

        assertThat(take()).containsExactly("KEY 1/10", "UNNAMED_KEYS 1/0");
    }

    @Test
    void whenFullOnlyABusyCacheCollapsesAndItGoesBothBeforeAndAfterTheRest() throws InterruptedException {
        caches.written(2, 20);
        caches.labelEvicted(5);
        LongStream.rangeClosed(1, Outbox.CAPACITY - 2).forEach(key -> caches.written(1, key));

        caches.written(1, 7);

        assertThat(caches.counts.get(LinkEvent.COLLAPSE)).isOne();
        assertThat(take()).containsExactly("UNNAMED_KEYS 1/0", "KEY 2/20", "LABEL 0/5", "UNNAMED_KEYS 1/0", "KEY 1/7");
    }

    @Test
    void theApplicationsClearSurvivesACollapse() throws InterruptedException {
        caches.written(1, 7);
        caches.cleared(1);
        LongStream.rangeClosed(1, Outbox.CAPACITY - 2).forEach(key -> caches.written(1, key));

        caches.written(2, 20);

        assertThat(take()).containsExactly("CACHE 1/0", "CACHE 1/0", "KEY 2/20");
    }

    @Test
    void tooManyTagsAreGivenUpButKeysAreNot() throws InterruptedException {
        caches.written(1, 10);
        LongStream.rangeClosed(1, Outbox.CAPACITY - 1).forEach(caches::labelEvicted);

        caches.cleared(2);

        assertThat(take()).containsExactly("KEY 1/10", "CACHE 2/0", "incomplete");
        assertThat(take()).isEmpty();
    }

    @Test
    @Timeout(60)
    void aWriteEndsTheSendersWait() throws InterruptedException {
        Thread sender = Thread.currentThread();
        new Thread(() -> {
                    while (sender.getState() != Thread.State.TIMED_WAITING) {
                        Thread.onSpinWait();
                    }
                    caches.labelEvicted(5);
                })
                .start();

        assertThat(caches.outbox.take(Long.MAX_VALUE).evictions()).hasSize(1);
    }

    private List<String> take() throws InterruptedException {
        Outbox.Taken taken = caches.outbox.take(0);
        List<String> writes = new ArrayList<>();
        taken.evictions().forEach(each -> writes.add(each.reach() + " " + each.cache() + "/" + each.key()));
        if (taken.incomplete()) {
            writes.add("incomplete");
        }
        return writes;
    }
}

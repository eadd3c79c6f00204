package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.internal.Invalidation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvictionsTest {

    private final Freshness manager = new Freshness(TransactionSource.NONE);
    private final Lru<Object, Object> lru = Lru.builder().build();
    private final GuardedCache cache = manager.guard("rows", lru);
    private final List<Long> announced = new ArrayList<>();
    private final Evictions evictions = new Evictions((freshness, label) -> announced.add(label));

    @Test
    void aKeyThatWasPutAfterOneClearGoesWithTheNext() {
        evictions.add(cache, Invalidation.ALL, Change.EVICT);
        evictions.spare(cache, cache.key(1));
        assertThat(survivorsOf(evictions)).containsExactly(1);

        evictions.add(cache, Invalidation.ALL, Change.EVICT);

        assertThat(survivorsOf(evictions)).isEmpty();
    }

    @Test
    void anEnclosingTransactionTakesOverKeysPredicatesAndTags() {
        evictions.add(cache, new Invalidation.Matching(key -> (int) key > 2), Change.EVICT);
        evictions.spare(cache, cache.key(4));
        evictions.add(cache, new Invalidation.OfKey(cache.key(1)), Change.EVICT);
        evictions.addTag(manager, "shop");
        Evictions enclosing = new Evictions();

        evictions.addTo(enclosing);

        assertThat(survivorsOf(enclosing)).containsExactly(2, 4);
        assertThat(enclosing.coversAny(manager, new long[] {manager.labelOfTag("shop")}))
                .isTrue();
    }

    @Test
    void anEnclosingTransactionTakesOverAClear() {
        evictions.add(cache, Invalidation.ALL, Change.EVICT);
        Evictions enclosing = new Evictions();

        evictions.addTo(enclosing);

        assertThat(survivorsOf(enclosing)).isEmpty();
    }

    @Test
    void tooManyTagsBecomeAClear() {
        IntStream.range(0, Evictions.MOST_KEYS).forEach(tag -> evictions.addTag(manager, "tag " + tag));
        assertThat(evictions.covers(cache, cache.key(1))).isFalse();

        evictions.addTag(manager, "one more");

        assertThat(survivorsOf(evictions)).isEmpty();
        assertThat(evictions.coversAny(manager, new long[] {manager.labelOfTag("tag 0")}))
                .isFalse();
    }

    @Test
    void everyLabelThatALoadCouldLoseToIsAnnounced() {
        evictions.add(cache, new Invalidation.OfKey(cache.key(1)), Change.EVICT);
        evictions.add(cache, Invalidation.ALL, Change.EVICT);
        evictions.addTag(manager, "shop");

        assertThat(announced)
                .containsExactlyInAnyOrder(
                        cache.labelOf(cache.key(1)),
                        Labels.someKey(cache.section),
                        Labels.clear(cache.section),
                        manager.labelOfTag("shop"));
    }

    /** Which of the keys 1 to 4 outlast the repeat, if others have loaded them back. */
    private List<Object> survivorsOf(Evictions pending) {
        IntStream.rangeClosed(1, 4).forEach(key -> lru.put(key, "old"));
        pending.repeat(Journal.NOBODY);
        return lru.oldestFirst();
    }
}

package dev.lru.freshness.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ChangesTest {

    private final CacheGroup manager = new CacheGroup();

    @AutoClose
    private final Lru<Object, Object> lru = Lru.builder().build();

    private final GuardedCache cache = manager.add("rows", Entries.of(lru));
    private final Changes changes = new Changes();

    @Test
    void aKeyThatWasPutAfterOneClearGoesWithTheNext() {
        changes.add(cache, Invalidation.ALL, Change.EVICT);
        changes.spare(cache, Key.of(1));
        assertThat(survivorsOf(changes)).containsExactly(1);

        changes.add(cache, Invalidation.ALL, Change.EVICT);

        assertThat(survivorsOf(changes)).isEmpty();
    }

    @Test
    void anEnclosingTransactionTakesOverKeysPredicatesAndTags() {
        changes.add(cache, new Invalidation.Matching(key -> (int) key > 2), Change.EVICT);
        changes.spare(cache, Key.of(4));
        changes.add(cache, new Invalidation.OfKey(Key.of(1)), Change.EVICT);
        changes.addLabel(manager, manager.labelOfTag("shop"));
        Changes enclosing = new Changes();

        changes.addTo(enclosing);

        assertThat(survivorsOf(enclosing)).containsExactly(2, 4);
        assertThat(enclosing.coversAny(new long[] {manager.labelOfTag("shop")})).isTrue();
    }

    @Test
    void anEnclosingTransactionTakesOverAClear() {
        changes.add(cache, Invalidation.ALL, Change.EVICT);
        Changes enclosing = new Changes();

        changes.addTo(enclosing);

        assertThat(survivorsOf(enclosing)).isEmpty();
    }

    @Test
    void tooManyTagsBecomeAClear() {
        cache.markAsCache(true);
        IntStream.range(0, Changes.MOST_KEYS)
                .forEach(tag -> changes.addLabel(manager, manager.labelOfTag("tag " + tag)));
        assertThat(changes.covers(cache, Key.of(1))).isFalse();

        changes.addLabel(manager, manager.labelOfTag("one more"));

        assertThat(survivorsOf(changes)).isEmpty();
        assertThat(changes.coversAny(new long[] {manager.labelOfTag("tag 0")})).isFalse();
    }

    @Test
    void everyLabelThatALoadCouldLoseToStaysOpenUntilTheClose() {
        changes.add(cache, new Invalidation.OfKey(Key.of(1)), Change.EVICT);
        changes.keepOpen();
        changes.add(cache, Invalidation.ALL, Change.EVICT);
        changes.addLabel(manager, manager.labelOfTag("shop"));
        List<Long> labels = List.of(
                cache.labelOf(Key.of(1)),
                Labels.someKey(cache.section),
                Labels.clear(cache.section),
                manager.labelOfTag("shop"));

        assertThat(labels).allMatch(label -> manager.ledger.lastWritten(label) == Moments.NEVER);

        changes.close(Writer.NOBODY);

        assertThat(labels).allMatch(label -> manager.ledger.lastWritten(label) <= Moments.now());
    }

    /** Which of the keys 1 to 4 outlast the repeat, if others have loaded them back. */
    private List<Object> survivorsOf(Changes pending) {
        IntStream.rangeClosed(1, 4).forEach(key -> lru.put(key, "old"));
        pending.repeat(Writer.NOBODY);
        return lru.oldestFirst();
    }
}

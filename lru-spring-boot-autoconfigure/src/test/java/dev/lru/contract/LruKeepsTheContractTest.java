package dev.lru.contract;

import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import dev.lru.core.internal.Engines;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LruKeepsTheContractTest {

    private Lru<Long, ContractValue> cache = Lru.<Long, ContractValue>builder().build();

    @AfterEach
    void closeCache() {
        cache.close();
    }

    @Test
    void withACapacity() {
        LruContract.of(this::newCache).verify();
    }

    @Test
    void withAWeightBound() {
        LruContract.of(this::newCache).withMaxWeight().seed(2).verify();
    }

    @Test
    void withLifetimes() {
        LruContract.of(this::newCache)
                .withExpireAfterWrite()
                .withExpireAfterAccess()
                .seed(3)
                .verify();
    }

    @Test
    void withEverythingOverLongSequences() {
        LruContract.of(this::newCache)
                .withMaxWeight()
                .withExpireAfterWrite()
                .withExpireAfterAccess()
                .randomSequences(30, 2000)
                .verify();
    }

    @Test
    void withKeepRecent() {
        LruContract.of(this::newCache)
                .withKeepRecent()
                .withMaxWeight()
                .withExpireAfterWrite()
                .seed(4)
                .verify();
    }

    @Test
    void afterBeingClearedAndResized() {
        LruContract.of(setup -> {
                    cache.clear();
                    cache.resize(setup.capacity());
                    return adapter();
                })
                .verify();
    }

    private CacheAdapter newCache(CacheSetup setup) {
        LruBuilder<Long, ContractValue> builder =
                Lru.<Long, ContractValue>builder().capacity(setup.capacity()).clock(setup::nanoTime);
        setup.maxWeight().ifPresent(most -> builder.maxWeight(most).weigher((key, value) -> value.weight()));
        setup.expireAfterWrite().ifPresent(builder::expireAfterWrite);
        setup.expireAfterAccess().ifPresent(builder::expireAfterAccess);
        setup.keepRecent().ifPresent(builder::keepRecent);
        Engines.checkInvariants(cache);
        cache.close();
        cache = builder.build();
        return adapter();
    }

    private CacheAdapter adapter() {
        return CacheAdapter.of(cache::get, cache::put, cache::remove, cache::size, cache::oldestFirst)
                .withClear(cache::clear)
                .withTotalWeight(cache::weight);
    }
}

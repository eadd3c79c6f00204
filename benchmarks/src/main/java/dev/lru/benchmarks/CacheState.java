package dev.lru.benchmarks;

import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The parameters and keys that every benchmark has. {@link Cells} chooses the values. */
@State(Scope.Benchmark)
public abstract class CacheState {

    @Param("LRU")
    public Provider provider;

    @Param("10000")
    public int capacity;

    @Param("ENTRIES")
    public Bound bound;

    @Param("HITS")
    public Traffic traffic;

    Keys keys;

    Application application() {
        return new Application(provider, capacity, bound);
    }

    /** Hits find every key present, and churn finds the cache nearly full. */
    int keysToFill() {
        return Traffic.HITS.distinctKeys(capacity);
    }
}

package dev.lru.benchmarks;

import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The parameters that every benchmark of a cache has. {@link ThroughputCells} chooses the values. */
@State(Scope.Benchmark)
public abstract class CacheState {

    @Param("LRU")
    public Provider provider;

    @Param("ENTRIES")
    public Bound bound;

    Application application(Workload workload) {
        return new Application(provider, workload.capacity, bound);
    }
}

package dev.lru.benchmarks;

import java.util.List;
import java.util.Objects;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/** Calls to a cache that the application's manager made, with no annotation in between. */
public class StoreBenchmark extends CacheState {

    private static final int WARM_UP_ROUNDS = 3;

    /** Whether to call the provider's own interface instead of Spring's {@code Cache}. */
    @Param("false")
    public boolean direct;

    private Store store;

    @Setup
    public void start(Workload workload) {
        store = open(application(workload).reuse(this::warmEveryKeyType), "measured");
        workload.keysToFill().forEach(store::put);
        System.gc();
    }

    /** An application has keys of many types, so the JIT must not see only the measured one. */
    private void warmEveryKeyType(ConfigurableApplicationContext context) {
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            for (KeyType type : List.of(KeyType.LONG, KeyType.STRING, KeyType.COMPOSITE)) {
                Keys.zipf(Traffic.CHURN, 10_000, type.ofId).forEach(open(context, type.name())::getOrPut);
            }
        }
    }

    private Store open(ConfigurableApplicationContext context, String name) {
        Cache cache = context.getBean(CacheManager.class).getCache(name);
        return direct ? Store.direct(provider, cache) : Store.throughSpring(cache);
    }

    @Benchmark
    public Object get(Caller caller) {
        return Objects.requireNonNull(store.get(caller.keys.next()), "A call missed in a benchmark of hits");
    }

    @Benchmark
    public boolean getOrPut(Caller caller) {
        return store.getOrPut(caller.keys.next());
    }

    @Benchmark
    public void put(Caller caller) {
        store.put(caller.keys.next());
    }
}

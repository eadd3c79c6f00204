package dev.lru.benchmarks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/** One call that finds 50 keys. The peers have no annotation for it, so they use their own interface in both cells. */
public class BulkBenchmark extends CacheState {

    private static final int KEYS_A_CALL = 50;

    @Param("false")
    public boolean annotated;

    private Function<Collection<Object>, Map<Object, Object>> getAll;

    @Setup
    public void start(Workload workload) {
        ConfigurableApplicationContext context =
                application(workload).with(Features.class).reuse(started -> {});
        Cache cache = context.getBean(CacheManager.class).getCache("getAll");
        workload.keysToFill().forEach(Store.direct(provider, cache)::put);
        if (annotated && provider == Provider.LRU) {
            getAll = context.getBean(Features.class)::eachKey;
            workload.keysToFill().forEach(key -> getAll.apply(List.of(key)));
        } else {
            getAll = Controls.of(provider, cache).getAll();
        }
        Catalogue.takeLoaded();
        System.gc();
    }

    @TearDown
    public void checkHits() {
        Assert.state(!Catalogue.takeLoaded(), "A call missed in a benchmark of hits");
    }

    @Benchmark
    public Object getAll(Batches batches) {
        Map<Object, Object> values = getAll.apply(batches.next());
        Assert.state(values.size() == KEYS_A_CALL, "Some values are missing");
        return values;
    }

    /** The workload's keys, cut into lists that have no key twice. */
    @State(Scope.Thread)
    public static class Batches {

        private final List<List<Object>> lists = new ArrayList<>();
        private int position;

        @Setup
        public void start(Workload workload) {
            Set<Object> batch = new LinkedHashSet<>();
            workload.keys.forEach(key -> {
                if (batch.add(key) && batch.size() == KEYS_A_CALL) {
                    lists.add(List.copyOf(batch));
                    batch.clear();
                }
            });
        }

        List<Object> next() {
            position = (position + 1) % lists.size();
            return lists.get(position);
        }
    }
}

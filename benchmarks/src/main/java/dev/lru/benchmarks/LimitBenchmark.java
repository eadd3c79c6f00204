package dev.lru.benchmarks;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * What exact order costs before any is kept. To place a hit among other threads' hits, a cache must take a number from
 * a shared counter or read the clock. These add only that to a plain map, and keep no order, bound or counts.
 */
@State(Scope.Benchmark)
public class LimitBenchmark {

    /** The counter sits alone on its cache line, in the middle of an array. */
    private static final int COUNTER = 16;

    private final Map<Object, Object> map = new ConcurrentHashMap<>();
    private final AtomicLongArray line = new AtomicLongArray(2 * COUNTER);

    @Setup
    public void start(Workload workload) {
        workload.keysToFill().forEach(key -> map.put(key, Catalogue.VALUE));
        System.gc();
    }

    @Benchmark
    public Object map(Caller caller) {
        return map.get(caller.keys.next());
    }

    @Benchmark
    public Object mapAndCounter(Caller caller, Blackhole order) {
        Object value = map(caller);
        order.consume(line.getAndIncrement(COUNTER));
        return value;
    }

    @Benchmark
    public Object mapAndClock(Caller caller, Blackhole order) {
        Object value = map(caller);
        order.consume(System.nanoTime());
        return value;
    }
}

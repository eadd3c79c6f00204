package dev.lru.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The keys that a benchmark asks for. {@link ThroughputCells} chooses the values. */
@State(Scope.Benchmark)
public class Workload {

    @Param("10000")
    public int capacity;

    @Param("HITS")
    public Traffic traffic;

    @Param("REQUEST")
    public KeyType keyType;

    /** A file of keys to replay, in place of the generated ones. */
    @Param("")
    public String trace;

    Keys keys;

    @Setup
    public void generate() {
        keys = trace.isEmpty()
                ? Keys.zipf(traffic, capacity, keyType.ofId)
                : new Keys(Arrays.stream(Trace.of(Path.of(trace)).keys())
                        .mapToObj(keyType.ofId)
                        .toArray());
    }

    /** With these in the cache, hits find every key present, and churn finds it nearly full. */
    Keys keysToFill() {
        return Keys.first(Traffic.HITS.distinctKeys(capacity), keyType.ofId);
    }
}

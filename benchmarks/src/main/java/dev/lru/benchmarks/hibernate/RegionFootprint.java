package dev.lru.benchmarks.hibernate;

import dev.lru.benchmarks.Footprint;
import java.util.stream.LongStream;
import org.hibernate.engine.spi.SessionImplementor;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** Heap that a full region holds for each entry, with its key but without the row's own state, which all share. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Threads(1)
@Fork(
        value = 1,
        jvmArgs = {"-Xms1g", "-Xmx1g"})
public class RegionFootprint {

    private static final int CAPACITY = 500_000;

    @Param
    public RegionProvider provider;

    @Param("read-write")
    public String strategy;

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Result {
        public double bytesAnEntry;
    }

    /** Writes a tenth more keys than fit, so that whatever evictions leave behind is counted too. */
    @Benchmark
    public void fill(Result result) {
        try (Unit unit = new Unit(provider, strategy, CAPACITY);
                SessionImplementor session = unit.sessions.openSession()) {
            long before = Footprint.liveHeap();
            ids().forEach(id -> unit.region.putFromLoad(session, unit.key(id), "A row", null));
            long after = Footprint.liveHeap();
            long held = ids().filter(id -> unit.region.contains(unit.key(id))).count();
            result.bytesAnEntry = (double) (after - before) / held;
        }
    }

    private static LongStream ids() {
        return LongStream.range(Ids.FIRST, Ids.FIRST + CAPACITY + CAPACITY / 10);
    }
}

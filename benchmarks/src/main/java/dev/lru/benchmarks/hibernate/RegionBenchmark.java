package dev.lru.benchmarks.hibernate;

import dev.lru.benchmarks.Traffic;
import java.util.concurrent.TimeUnit;
import org.hibernate.engine.spi.SessionImplementor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What Hibernate asks of a region for one find: a key, a lookup, and after a miss a put from the load. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
public class RegionBenchmark {

    private static final Object ROW = "A row";

    @Param
    public RegionProvider provider;

    @Param({"HITS", "CHURN"})
    public Traffic traffic;

    @Param({"read-write", "nonstrict-read-write"})
    public String strategy;

    private Unit unit;

    /** Older than every caller's: a stock read-write region shows an entry only to sessions that began later. */
    private SessionImplementor loader;

    @State(Scope.Thread)
    public static class Caller {

        private Ids ids;
        private SessionImplementor session;
        private long finds;
        private long misses;

        @Setup
        public void start(RegionBenchmark benchmark) {
            ids = new Ids(benchmark.traffic);
            session = benchmark.unit.sessions.openSession();
        }

        @TearDown
        public void stop(RegionBenchmark benchmark) {
            System.out.printf("%n%s missed %.1f%%%n", benchmark.provider, 100.0 * misses / finds);
            if ((misses == 0) != (benchmark.traffic == Traffic.HITS) || misses == finds) {
                throw new IllegalStateException(misses + " misses do not fit a benchmark of " + benchmark.traffic);
            }
        }
    }

    @Setup
    public void start() {
        unit = new Unit(provider, strategy, Ids.CAPACITY);
        loader = unit.sessions.openSession();
        for (long id = Ids.FIRST; id < Ids.FIRST + Ids.rows(Traffic.HITS); id++) {
            unit.region.putFromLoad(loader, unit.key(id), ROW, null);
        }
    }

    @TearDown
    public void stop() {
        unit.close();
    }

    @Benchmark
    public Object find(Caller caller) {
        Long id = caller.ids.next();
        Object row = unit.region.get(caller.session, unit.key(id));
        caller.finds++;
        if (row == null) {
            caller.misses++;
            unit.region.putFromLoad(loader, unit.key(id), ROW, null);
        }
        return row;
    }
}

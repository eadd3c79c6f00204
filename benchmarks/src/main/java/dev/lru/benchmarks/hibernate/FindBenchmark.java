package dev.lru.benchmarks.hibernate;

import dev.lru.benchmarks.Traffic;
import java.util.concurrent.TimeUnit;
import org.hibernate.Session;
import org.hibernate.stat.Statistics;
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

/** A session that finds one entity by id. A miss reads H2 in the same JVM, which is far quicker than any server. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
public class FindBenchmark {

    @Param
    public RegionProvider provider;

    @Param({"HITS", "CHURN"})
    public Traffic traffic;

    @Param("read-write")
    public String strategy;

    private Unit unit;

    @State(Scope.Thread)
    public static class Caller {

        private Ids ids;

        @Setup
        public void start(FindBenchmark benchmark) {
            ids = new Ids(benchmark.traffic);
        }
    }

    @Setup
    public void start() {
        unit = new Unit(provider, strategy, Ids.CAPACITY);
        long last = Ids.FIRST + Ids.rows(traffic) - 1;
        unit.sessions.inTransaction(session -> session.createNativeMutationQuery(
                        "insert into product (id, name, cents) select x, 'Product ' || x, x from system_range("
                                + Ids.FIRST + ", " + last + ")")
                .executeUpdate());
        for (long id = Ids.FIRST; id < Ids.FIRST + Ids.rows(Traffic.HITS); id++) {
            find(id);
        }
    }

    /** Counts the misses of one more pass, with the statistics that were off while it was timed. */
    @TearDown
    public void stop() {
        Statistics statistics = unit.sessions.getStatistics();
        statistics.setStatisticsEnabled(true);
        Ids ids = new Ids(traffic);
        int finds = Ids.LENGTH / 8;
        for (int i = 0; i < finds; i++) {
            find(ids.next());
        }
        long misses = statistics.getPrepareStatementCount();
        unit.close();
        System.out.printf("%n%s sent %.1f%% of its finds to the database%n", provider, 100.0 * misses / finds);
        if ((misses == 0) != (traffic == Traffic.HITS)) {
            throw new IllegalStateException(misses + " misses do not fit a benchmark of " + traffic);
        }
    }

    @Benchmark
    public Object find(Caller caller) {
        return find(caller.ids.next());
    }

    private Product find(Long id) {
        try (Session session = unit.sessions.openSession()) {
            return session.find(Product.class, id);
        }
    }
}

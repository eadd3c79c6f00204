package dev.lru.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.IntCountsHistogram;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/**
 * The slowest hits when far more threads read one cache than there are cores.
 *
 * @param virtual 10,000 virtual threads, or else 200 platform threads
 * @param annotated through {@code @Cacheable}, or else through Spring's {@code Cache}
 * @param working with some microseconds of other work after each hit, or else with none
 */
record Tails(boolean virtual, boolean annotated, boolean working) implements Cell.Measurement {

    static final List<String> FIGURES = List.of(
            "ms, 99.99th percentile",
            "hits over 50 ms",
            "ms, 99.99th percentile with the work",
            "ms, worst",
            "hits/µs",
            "threads that ran",
            "collections");

    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int WORK_TOKENS = 2_000;
    /** A virtual thread that never blocks would keep its carrier for good. */
    private static final int HITS_BETWEEN_YIELDS = 20;

    /** A thread waits for a core either in its hit or in its work. A round has both, as a request would. */
    private record Times(IntCountsHistogram hits, IntCountsHistogram rounds) {}

    String name() {
        return "%s/%s/%s"
                .formatted(
                        virtual ? "virtual/10000" : "platform/200",
                        annotated ? "annotated" : "cache",
                        working ? "working" : "saturating");
    }

    @Override
    public Score take(Provider provider, Arguments arguments) throws Exception {
        ConfigurableApplicationContext context =
                new Application(provider, Application.DEFAULT_CAPACITY, Bound.ENTRIES).reuse(started -> {});
        Catalogue catalogue = context.getBean(Catalogue.class);
        Store store = Store.throughSpring(context.getBean(CacheManager.class).getCache("oneArgument"));
        Consumer<Object> hit = annotated
                ? key -> catalogue.oneArgument((Long) key)
                : key -> Objects.requireNonNull(store.get(key), "A call missed in a benchmark of hits");
        Keys keys = Keys.zipf(Traffic.HITS, Application.DEFAULT_CAPACITY, KeyType.LONG.ofId);
        keys.forEach(key -> catalogue.oneArgument((Long) key));
        Catalogue.takeLoaded();

        // Few threads, so that the compiler gets a core.
        run(hit, keys, 1, Duration.ofMillis(arguments.quick() ? 500 : 2_000));
        Score score = run(hit, keys, virtual ? 10_000 : 200, Duration.ofSeconds(arguments.quick() ? 1 : 5));
        Assert.state(!Catalogue.takeLoaded(), "A call missed in a benchmark of hits");
        return score;
    }

    private Score run(Consumer<Object> hit, Keys keys, int threads, Duration duration) throws Exception {
        AtomicInteger waiting = new AtomicInteger(threads);
        CompletableFuture<Long> end = new CompletableFuture<>();
        AtomicLong collections = new AtomicLong();
        List<Times> each = Threads.runAll(executor(), threads, () -> {
            Times times = new Times(histogram(), histogram());
            Keys own = keys.fork();
            if (waiting.decrementAndGet() == 0) {
                System.gc();
                collections.set(Threads.collections());
                end.complete(System.nanoTime() + duration.toNanos());
            }
            hitUntil(end.join(), hit, own, times);
            return times;
        });
        Histogram all = new Histogram(2);
        Histogram rounds = new Histogram(2);
        for (Times times : each) {
            all.add(times.hits());
            rounds.add(times.rounds());
        }
        return Score.of(
                all.getValueAtPercentile(99.99) / 1e6,
                all.getCountBetweenValues(SLOW_NANOS, Long.MAX_VALUE),
                rounds.getValueAtPercentile(99.99) / 1e6,
                all.getMaxValue() / 1e6,
                all.getTotalCount() * 1e3 / duration.toNanos(),
                each.stream().filter(times -> times.hits().getTotalCount() > 0).count(),
                Threads.collections() - collections.get());
    }

    private static IntCountsHistogram histogram() {
        return new IntCountsHistogram(100, TimeUnit.MINUTES.toNanos(10), 2);
    }

    private void hitUntil(long end, Consumer<Object> hit, Keys keys, Times times) {
        int hits = 0;
        for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
            hit.accept(keys.next());
            long done = System.nanoTime();
            times.hits().recordValue(done - start);
            if (working) {
                Blackhole.consumeCPU(WORK_TOKENS);
                done = System.nanoTime();
            }
            times.rounds().recordValue(done - start);
            if (virtual && ++hits % HITS_BETWEEN_YIELDS == 0) {
                Thread.yield();
            }
        }
    }

    /** By reflection, since this is compiled for JDK 17. */
    private ExecutorService executor() throws ReflectiveOperationException {
        return virtual
                ? (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null)
                : Executors.newCachedThreadPool();
    }
}

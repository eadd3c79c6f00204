package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.Footprint;
import dev.lru.benchmarks.redis.LocalRedis;
import dev.lru.benchmarks.soak.Rows.Row;
import dev.lru.core.Lru;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.util.Assert;

/**
 * Two instances over one database and one Redis, under traffic that uses every feature. Fails on a stale or rolled-back
 * read, a broken bound, a lost removal notice, a feature that never acted, or a heap that grows.
 */
public final class Soak {

    private static final int USERS_OF_AN_INSTANCE = 3;
    private static final int HEAP_SAMPLES = 20;
    private static final long HEAP_TOLERANCE = 4 << 20;
    private static final Duration MAX_STALENESS = Duration.ofSeconds(5);

    private final List<Thread> threads = new ArrayList<>();
    private final LongAdder steps = new LongAdder();
    /** Completed to stop the threads, exceptionally by one that found a fault. */
    private final CompletableFuture<Void> end = new CompletableFuture<>();

    private Soak() {}

    /** Takes the number of minutes, which may have a fraction. */
    public static void main(String[] args) throws Exception {
        Duration duration = Duration.ofSeconds(Math.round(60 * (args.length == 0 ? 10 : Double.parseDouble(args[0]))));
        try (LocalRedis redis = new LocalRedis();
                Instance first = Instance.start(redis.port());
                Instance second = Instance.start(redis.port())) {
            new Soak().run(List.of(first, second), duration);
        }
        System.out.println("The invariants held and the heap stayed flat.");
    }

    private void run(List<Instance> instances, Duration duration) throws InterruptedException {
        List<Crowd> crowds = instances.stream().map(Crowd::new).toList();
        crowds.forEach(this::repeat);
        for (Instance instance : instances) {
            repeat(new Operator(instance));
            for (int i = 0; i < USERS_OF_AN_INSTANCE; i++) {
                repeat(new User(instance));
            }
        }
        List<Long> heap = new ArrayList<>();
        while (heap.size() < HEAP_SAMPLES && !end.isDone()) {
            Thread.sleep(duration.dividedBy(HEAP_SAMPLES).toMillis());
            long live = Footprint.liveHeap();
            heap.add(live);
            System.out.printf("%,14d steps, %.1f MB live%n", steps.sum(), live / 1e6);
        }
        end.complete(null);
        for (Thread thread : threads) {
            thread.join(Duration.ofMinutes(1).toMillis());
            Assert.state(!thread.isAlive(), () -> "A thread hangs at " + List.of(thread.getStackTrace()));
        }
        end.join();

        Thread.sleep(MAX_STALENESS.toMillis());
        instances.forEach(Soak::checkAtRest);
        crowds.forEach(Crowd::checkAtRest);
        // The first quarter is left out: the caches are filling and classes are loading.
        long early = mean(heap.subList(HEAP_SAMPLES / 4, HEAP_SAMPLES / 2));
        long late = mean(heap.subList(HEAP_SAMPLES * 3 / 4, HEAP_SAMPLES));
        Assert.state(late <= early + HEAP_TOLERANCE, () -> "The live heap grew from " + early + " to " + late);
    }

    private static long mean(List<Long> samples) {
        return samples.stream().mapToLong(Long::longValue).sum() / samples.size();
    }

    private void repeat(Runnable step) {
        Thread thread = new Thread(() -> {
            while (!end.isDone()) {
                step.run();
                steps.increment();
            }
        });
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, fault) -> end.completeExceptionally(fault));
        threads.add(thread);
        thread.start();
    }

    private static void checkAtRest(Instance instance) {
        Instance.CACHES.forEach(name -> checkValues(instance, name));
        checkValues(instance, Instance.LARGE);
        Assert.state(instance.cache(Instance.LARGE).stats().evictions() > 0, "The memory ceiling evicted nothing");
        Assert.state(instance.cache("timed").stats().staleServed() > 0, "No old value was returned for a failing load");
        Lru<Object, Object> plain = instance.cache("plain");
        long removals = instance.bean(LongAdder.class).sum();
        Assert.state(
                plain.stats().puts() == removals + plain.size(),
                () -> "The listener heard of " + removals + " removals, with " + plain.size() + " entries left");
    }

    private static void checkValues(Instance instance, String name) {
        Lru<Object, Object> cache = instance.cache(name);
        System.out.println(name + ": " + cache.size() + " entries, " + cache.stats());
        Assert.state(cache.stats().hits() > 0, () -> name + " never hit");
        for (Object key : cache.oldestFirst()) {
            Object value = cache.peek(key);
            for (Object held : value instanceof List<?> page ? page : Collections.singleton(value)) {
                Assert.state(
                        !(held instanceof Row row)
                                || row.version() == instance.bean(Rows.class).storedVersion(row.id()),
                        () -> name + " holds an old version under " + key);
            }
        }
    }
}

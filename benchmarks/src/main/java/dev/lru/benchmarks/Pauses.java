package dev.lru.benchmarks;

import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/**
 * The longest that a put and a read wait while a cache grows, shrinks or expires. One thread makes the change, while
 * another reads and a third puts. The young generation holds all that they allocate, so unless a collection is
 * reported, a pause is the cache's own or the scheduler's.
 */
final class Pauses {

    static final List<String> FIGURES = List.of("ms, worst put", "ms, worst read", "ms, whole change", "collections");

    private static final int ENTRIES = 5_000_000;
    private static final int REHEARSAL_ENTRIES = 200_000;
    private static final int ENTRIES_LEFT = 1_000;
    private static final int PUT_KEYS = 500;
    /** Leaves the cores to the change, and still meets every pause that is longer. */
    private static final Duration BETWEEN_CALLS = Duration.ofNanos(100_000);
    /** Lets the reads and puts meet the expired entries before anything asks for their removal. */
    private static final Duration HEAD_START = Duration.ofMillis(100);

    enum Change {
        GROW,
        SHRINK,
        EXPIRE
    }

    private final Histogram puts = new ConcurrentHistogram(TimeUnit.MINUTES.toNanos(10), 2);
    private final Histogram reads = puts.copy();
    private final Store store;
    private final Controls controls;
    private final TestClock clock;
    private final Keys keys;
    private volatile boolean changed;

    private Pauses(Provider provider, ConfigurableApplicationContext context, int entries) {
        Cache cache = context.getBean(CacheManager.class).getCache("pauses");
        store = Store.direct(provider, cache);
        controls = Controls.of(provider, cache);
        clock = context.getBeanProvider(TestClock.class).getIfAvailable();
        keys = Keys.first(entries, KeyType.LONG.ofId);
    }

    static Score score(Provider provider, Change change) {
        // So that loading and compiling the code do not count.
        score(provider, change, REHEARSAL_ENTRIES);
        return score(provider, change, ENTRIES);
    }

    private static Score score(Provider provider, Change change, int entries) {
        // With room to spare, since cache2k's segments evict before it is full.
        int capacity = entries + entries / 10;
        Application application = change == Change.EXPIRE
                ? new Application(provider, capacity, Bound.AFTER_WRITE).with(TestClock.class)
                : new Application(provider, capacity, Bound.ENTRIES);
        try (ConfigurableApplicationContext context = application.start()) {
            return new Pauses(provider, context, entries).measure(change);
        }
    }

    private Score measure(Change change) {
        if (change != Change.GROW) {
            keys.forEach(store::put);
            checkFull();
        }
        System.gc();
        long collections = Threads.collections();
        CompletableFuture<Void> callers = CompletableFuture.allOf(
                repeat(reads, store::get, keys.fork()), repeat(puts, store::put, Keys.first(PUT_KEYS, id -> -id)));
        long start = System.nanoTime();
        try {
            make(change);
        } finally {
            changed = true;
        }
        long whole = System.nanoTime() - start;
        callers.join();
        Assert.state(reads.getTotalCount() > 0 && puts.getTotalCount() > 0, "No call overlapped the change");
        return Score.of(
                puts.getMaxValue() / 1e6, reads.getMaxValue() / 1e6, whole / 1e6, Threads.collections() - collections);
    }

    private void make(Change change) {
        switch (change) {
            case GROW -> keys.forEach(key -> time(puts, store::put, key));
            case SHRINK -> controls.resize().accept(ENTRIES_LEFT);
            case EXPIRE -> {
                clock.advance(Application.LIFETIME.multipliedBy(2));
                Threads.sleep(HEAD_START);
            }
        }
        if (change == Change.GROW) {
            checkFull();
            return;
        }
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        while (controls.size().getAsLong() > 2 * ENTRIES_LEFT) {
            Assert.state(System.nanoTime() < deadline, "The entries did not leave");
            Threads.sleep(BETWEEN_CALLS);
        }
    }

    private void checkFull() {
        Assert.state(controls.size().getAsLong() >= keys.length(), "The cache does not hold every key");
    }

    /** Returns once the thread has begun. */
    private CompletableFuture<Void> repeat(Histogram times, Consumer<Object> call, Keys arguments) {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> ended = CompletableFuture.runAsync(
                () -> {
                    begun.complete(null);
                    while (!changed) {
                        time(times, call, arguments.next());
                        Threads.sleep(BETWEEN_CALLS);
                    }
                },
                task -> new Thread(task).start());
        begun.join();
        return ended;
    }

    private static void time(Histogram times, Consumer<Object> call, Object key) {
        long start = System.nanoTime();
        call.accept(key);
        times.recordValue(System.nanoTime() - start);
    }
}

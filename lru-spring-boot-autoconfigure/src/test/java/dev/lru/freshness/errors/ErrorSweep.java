package dev.lru.freshness.errors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.core.internal.Engines;
import dev.lru.freshness.Work;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Makes each kind of call with no stack left, and then with a little more each time until it succeeds. After every
 * attempt the caches must agree with the row. It is a program, so that it can be a JVM's very first use of a cache.
 */
final class ErrorSweep {

    static final String BEGUN = "The sweep begins";
    static final String ENDED = "The sweep has ended";

    private static final int KEY = 1;
    private static final int SUCCESSES = 10;

    private static final Error UNFINISHED = new StackOverflowError("A future has swallowed it");

    private final Ledger.Names names;
    private final Ledger.Pages pages;
    private final PlatformTransactionManager transactions;
    private final CacheManager caches;
    private final Cache cache;

    /** Callers that wait for a load which may die, and the keys of those loads. */
    private final Queue<CompletableFuture<Integer>> waiters = new ConcurrentLinkedQueue<>();

    private final List<Integer> sharedKeys = new ArrayList<>();

    private int nextKey = 100;
    private TransactionStatus open;
    /** Set by a loader, which then spins until a waiter has joined it. */
    private volatile int loadingKey;

    private ErrorSweep(ApplicationContext context) {
        names = context.getBean(Ledger.Names.class);
        pages = context.getBean(Ledger.Pages.class);
        transactions = context.getBean(PlatformTransactionManager.class);
        caches = context.getBean(CacheManager.class);
        cache = caches.getCache("names");
        Work.start(this::joinLoads);
    }

    public static void main(String[] arguments) throws Exception {
        // Spring's own classes are not ours to protect, so the same calls go through them first.
        try (AnnotationConfigApplicationContext stock = new AnnotationConfigApplicationContext()) {
            stock.registerBean(ConcurrentMapCacheManager.class);
            stock.register(Ledger.class);
            stock.refresh();
            ErrorSweep warming = new ErrorSweep(stock);
            for (Callable<Callable<?>> call : warming.calls().values()) {
                call.call().call();
            }
        }
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(
                            "lru.caches.names.capacity=40",
                            "lru.caches.weighed.max-weight=20KB",
                            "lru.caches.weighed.expire-after-write=1h",
                            "lru.caches.pages.keep-recent=10%")
                    .applyTo(context);
            context.register(
                    Ledger.class,
                    LruAutoConfiguration.class,
                    LruDiagnosticsAutoConfiguration.class,
                    LruAuditAutoConfiguration.class);
            context.refresh();
            System.out.println(BEGUN);
            onASmallStack(new ErrorSweep(context)::sweepAll).get();
            System.out.println(ENDED);
        }
    }

    private static Future<?> onASmallStack(Callable<?> work) {
        FutureTask<?> task = new FutureTask<>(work);
        Thread thread = new Thread(null, task, "small stack", 256 * 1024);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Each prepares one attempt with room to spare, and returns it. */
    private Map<String, Callable<Callable<?>>> calls() {
        Map<String, Callable<Callable<?>>> calls = new LinkedHashMap<>();
        calls.put("a miss", () -> () -> names.find(nextKey++));
        calls.put("a hit", () -> {
            names.find(KEY);
            return () -> names.find(KEY);
        });
        calls.put("several arguments", () -> () -> names.find(nextKey++ % 50, "en"));
        calls.put("a weighed miss", () -> () -> names.findWeighed(nextKey++));
        calls.put("a derived miss", () -> () -> pages.find(nextKey++));
        calls.put("a put", primed(() -> names.put(KEY)));
        calls.put("an evict", primed(() -> run(() -> names.evict(KEY))));
        calls.put("an early clear", primed(() -> run(names::clearEarly)));
        calls.put("an evict by tag", primed(() -> run(names::evictTag)));
        calls.put(
                "a direct miss and put",
                () -> () -> cache.get(nextKey) != null ? null : run(() -> cache.put(nextKey++, 0)));
        calls.put("a load that another caller waits for", () -> {
            int key = sharedKey();
            Callable<Integer> body = () -> {
                for (loadingKey = key; loadingKey != 0; ) {
                    // A call would need stack.
                }
                return 0;
            };
            return () -> names.findSync(key, body);
        });
        calls.put("the start of a future's load", () -> {
            int key = sharedKey();
            return () -> finished(names.findSyncFuture(key, CompletableFuture.completedFuture(0)));
        });
        calls.put("the end of a future's load", () -> {
            int key = sharedKey();
            CompletableFuture<Integer> source = new CompletableFuture<>();
            CompletableFuture<Integer> loaded = names.findSyncFuture(key, source);
            names.findSyncFuture(key, source);
            return () -> source.complete(0) ? finished(loaded) : null;
        });
        calls.put("a future", () -> () -> finished(names.findFuture(nextKey++, CompletableFuture.completedFuture(0))));
        calls.put("a Mono", () -> () -> finished(names.findMono(nextKey++).toFuture()));
        calls.put("a transaction that commits", primed(() -> inTransaction(true)));
        calls.put("a transaction that rolls back", primed(() -> inTransaction(false)));
        calls.put("a commit", () -> {
            open = transactions.getTransaction(null);
            cache.evict(KEY);
            cache.putIfAbsent(nextKey++, 0);
            Work.elsewhere(() -> pages.find(KEY));
            return () -> run(() -> transactions.commit(open));
        });
        return calls;
    }

    private Callable<Callable<?>> primed(Callable<?> write) {
        return () -> {
            pages.find(KEY);
            return write;
        };
    }

    private Object inTransaction(boolean commits) {
        open = transactions.getTransaction(null);
        names.putUncommitted(KEY, Ledger.row + 1);
        pages.find(KEY);
        names.find(nextKey++);
        return run(() -> {
            if (commits) {
                transactions.commit(open);
            } else {
                transactions.rollback(open);
            }
        });
    }

    private int sharedKey() {
        sharedKeys.add(nextKey);
        return nextKey++;
    }

    private Object joinLoads() {
        while (true) {
            if (loadingKey != 0) {
                waiters.add(names.findSyncFuture(loadingKey, CompletableFuture.completedFuture(0)));
                loadingKey = 0;
            }
            LockSupport.parkNanos(100_000);
        }
    }

    private Object finished(CompletableFuture<?> future) {
        if (caches instanceof LruCacheManager && !future.isDone()) {
            throw UNFINISHED;
        }
        return future.isDone() ? future.join() : null;
    }

    private static Object run(Runnable work) {
        work.run();
        return null;
    }

    private Object sweepAll() throws Exception {
        for (var call : calls().entrySet()) {
            // The first goes through loading and linking, which take more stack than all that follows.
            sweep(call.getKey(), call.getValue());
            sweep(call.getKey(), call.getValue());
        }
        assertThatThrownBy(() -> pages.walk(pages, 0)).isInstanceOf(StackOverflowError.class);
        checkThatEverythingWorks();
        return null;
    }

    private void sweep(String name, Callable<Callable<?>> call) throws Exception {
        int overflows = 0;

        for (int room = 0, successes = 0; successes < SUCCESSES; room++) {
            Throwable failure = StackEnd.run(room, call.call());
            String attempt = name + " with room for " + room + " frames";
            // An overflow comes in many disguises. A broken cache goes on failing until the whole stack is tried.
            if (failure instanceof NoClassDefFoundError) {
                throw new AssertionError(attempt, failure);
            }
            overflows += failure == null ? 0 : 1;
            successes = failure == null ? successes + 1 : 0;
            endWhatSpringLeftOpen();
            for (String each : List.of("names", "pages")) {
                assertThat(nativeOf(each).peek(KEY))
                        .as("%s after %s", each, attempt)
                        .isIn(null, Ledger.row);
            }
        }
        assertThat(overflows).as(name).isPositive();
        System.out.println("Swept " + name + " in " + overflows + " overflows");
    }

    /** As the caller's own error handling would, further up the stack. */
    private void endWhatSpringLeftOpen() {
        if (open != null && !open.isCompleted()) {
            if (!TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.initSynchronization();
            }
            transactions.rollback(open);
        }
        TransactionSynchronizationManager.clear();
    }

    private void checkThatEverythingWorks() throws Exception {
        Work.until(() -> waiters.stream().allMatch(Future::isDone));
        List<CompletableFuture<Integer>> later = sharedKeys.stream()
                .map(key -> names.findSyncFuture(key, CompletableFuture.completedFuture(0)))
                .toList();
        for (Future<Integer> each : later) {
            assertThat(Work.result(each)).isZero();
        }
        for (Runnable write : List.<Runnable>of(() -> names.evict(KEY), names::evictTag, names::clearEarly)) {
            write.run();
            assertThat(pages.find(KEY)).isEqualTo(Ledger.row);
            assertThat(nativeOf("names").peek(KEY)).isEqualTo(Ledger.row);
            assertThat(nativeOf("pages").peek(KEY)).isEqualTo(Ledger.row);
        }
        names.findWeighed(KEY);
        assertThat(nativeOf("weighed").peek(KEY)).isNotNull();
        caches.getCacheNames().forEach(name -> Engines.checkInvariants(nativeOf(name)));
    }

    private Lru<Object, Object> nativeOf(String name) {
        return ((LruCache) caches.getCache(name)).getNativeCache();
    }
}

package dev.lru.intercept;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.aop.framework.AopContext;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Runs each program on Spring with Caffeine and on this starter, and compares all that it can observe. Where they differ
 * on purpose, the page on moving from Caffeine must say so.
 */
class StockSpringTest {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final String ANNOTATED = "values";
    private static final String PLAIN = "plain";

    @CacheConfig(cacheNames = ANNOTATED)
    static class Methods {

        @Cacheable(keyGenerator = "byTenant")
        public Object plain(Object key, Supplier<?> body) {
            return body.get();
        }

        @Cacheable(keyGenerator = "byTenant")
        public CompletableFuture<Object> future(Object key, Supplier<Mono<Object>> body) {
            return body.get().toFuture();
        }

        @Cacheable(keyGenerator = "byTenant", sync = true)
        public CompletableFuture<Object> syncFuture(Object key, Supplier<Mono<Object>> body) {
            return body.get().toFuture();
        }

        @Cacheable(keyGenerator = "byTenant")
        public Mono<Object> mono(Object key, Supplier<Mono<Object>> body) {
            return body.get();
        }

        @Cacheable(keyGenerator = "byTenant", sync = true)
        public Mono<Object> syncMono(Object key, Supplier<Mono<Object>> body) {
            return body.get();
        }

        @Cacheable(keyGenerator = "byTenant")
        public Flux<Object> flux(Object key, Supplier<? extends Publisher<Object>> body) {
            return Flux.from(body.get());
        }

        @Cacheable(keyGenerator = "byTenant", sync = true)
        public Flux<Object> syncFlux(Object key, Supplier<? extends Publisher<Object>> body) {
            return Flux.from(body.get());
        }

        @CachePut(keyGenerator = "byTenant")
        public Mono<Object> putMono(Object key, Supplier<Mono<Object>> body) {
            return body.get();
        }

        @CacheEvict(keyGenerator = "byTenant")
        public Mono<Object> evictMono(Object key, Supplier<Mono<Object>> body) {
            return body.get();
        }

        @CacheEvict(keyGenerator = "byTenant", beforeInvocation = true)
        public Mono<Object> evictEarlyMono(Object key, Supplier<Mono<Object>> body) {
            return body.get();
        }

        @CacheEvict(keyGenerator = "byTenant")
        public Flux<Object> evictFlux(Object key, Supplier<Flux<Object>> body) {
            return body.get();
        }

        @CacheEvict(keyGenerator = "byTenant")
        public Object evict(Object key, Supplier<?> body) {
            return body.get();
        }
    }

    @EnableCaching
    @EnableAspectJAutoProxy(exposeProxy = true)
    static class Application {

        /** A copy of the argument's text, as a key should be. */
        @Bean
        KeyGenerator byTenant() {
            return (target, method, arguments) -> requireNonNullElse(TENANT.get(), "") + arguments[0];
        }

        @Bean
        PlatformTransactionManager transactionManager() {
            return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:stock;DB_CLOSE_DELAY=-1"));
        }
    }

    /** One application, and what the program has observed in it. */
    static final class Side {

        final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        final List<String> seen = new CopyOnWriteArrayList<>();
        final Methods methods;
        final Cache cache;

        Side(Consumer<AnnotationConfigApplicationContext> provider) {
            context.register(Application.class, Methods.class);
            provider.accept(context);
            context.refresh();
            methods = context.getBean(Methods.class);
            cache = cache(ANNOTATED);
        }

        Cache cache(String name) {
            return context.getBean(CacheManager.class).getCache(name);
        }

        void see(Object observed) {
            seen.add(
                    String.valueOf(observed instanceof Cache.ValueWrapper held ? Arrays.asList(held.get()) : observed));
        }

        /** A body that notes when, where and for whom it runs, and when its publisher is subscribed to. */
        Supplier<Mono<Object>> body(Object value) {
            Thread caller = Thread.currentThread();
            return () -> {
                see("runs for " + TENANT.get() + ", on the caller's thread: " + (Thread.currentThread() == caller)
                        + ", in a proxy: " + (AopContext.currentProxy() == methods));
                String result = TENANT.get() + " " + value;
                return Mono.<Object>just(result).doOnSubscribe(subscription -> see("subscribed"));
            };
        }

        void inTransaction(boolean commits, Runnable work) {
            new TransactionTemplate(context.getBean(PlatformTransactionManager.class)).executeWithoutResult(status -> {
                work.run();
                if (!commits) {
                    status.setRollbackOnly();
                }
            });
        }

        List<String> run(Program program) throws Exception {
            Stream.of(ANNOTATED, PLAIN).forEach(name -> cache(name).clear());
            seen.clear();
            // A thread of its own begins with no tenant, and with nothing that the last program left.
            Work.elsewhere(() -> {
                program.run(this);
                return null;
            });
            return List.copyOf(seen);
        }
    }

    interface Program {
        void run(Side side) throws Exception;
    }

    interface Shape {
        Publisher<Object> call(Methods methods, Object key, Supplier<Mono<Object>> body);
    }

    private static Side stock;
    private static Side ours;

    @BeforeAll
    static void start() {
        CaffeineCacheManager caffeine = new CaffeineCacheManager();
        caffeine.setAsyncCacheMode(true);
        stock = new Side(context -> context.registerBean(CacheManager.class, () -> caffeine));
        ours = new Side(context -> context.register(LruAutoConfiguration.class, LruAuditAutoConfiguration.class));
        assertThat(stock.context.getBeansOfType(LruCacheInterceptor.class)).isEmpty();
        assertThat(ours.context.getBeansOfType(LruCacheInterceptor.class)).hasSize(1);
    }

    @AfterAll
    static void stop() {
        stock.context.close();
        ours.context.close();
    }

    private static void assertSame(Program program) throws Exception {
        assertThat(ours.run(program)).isNotEmpty().isEqualTo(stock.run(program));
    }

    /** @param documented words of the page that tell of it */
    private static void assertDifferent(String documented, String onSpring, String here, Program program)
            throws Exception {
        assertThat(String.join(" ", stock.run(program))).as("on Spring").isEqualTo(onSpring);
        assertThat(String.join(" ", ours.run(program))).as("here").isEqualTo(here);
        assertThat(Files.readString(Path.of("../docs/moving-from-caffeine.md"))).contains(documented);
    }

    static Stream<Named<Shape>> reads() {
        return Stream.of(
                named("Mono", Methods::mono),
                named("sync Mono", Methods::syncMono),
                named("Flux", Methods::flux),
                named("sync Flux", Methods::syncFlux),
                named("future", (methods, key, body) -> Mono.fromFuture(methods.future(key, body))),
                named("sync future", (methods, key, body) -> Mono.fromFuture(methods.syncFuture(key, body))));
    }

    static Stream<Named<Shape>> readsAndEvicts() {
        return Stream.concat(
                reads(), Stream.of(named("evict", Methods::evictMono), named("early evict", Methods::evictEarlyMono)));
    }

    static Stream<Named<Shape>> readsAndWrites() {
        return Stream.concat(readsAndEvicts(), Stream.of(named("put", Methods::putMono)));
    }

    private static Object result(Publisher<Object> publisher) {
        return Flux.from(publisher)
                .contextWrite(Context.of("user", "ann"))
                .collectList()
                .block(Work.PATIENCE);
    }

    @ParameterizedTest
    @MethodSource("readsAndEvicts")
    void theBodyRunsAtTheCallForItsOwnTenant(Shape shape) throws Exception {
        assertSame(side -> {
            List<Publisher<Object>> calls = new ArrayList<>();
            for (String tenant : List.of("A", "B")) {
                TENANT.set(tenant);
                calls.add(shape.call(side.methods, 1, side.body("first")));
                side.see("returned");
            }
            calls.forEach(call -> side.see(result(call)));
            side.see(side.cache.get("A1"));
            side.see(side.cache.get("B1"));
            TENANT.set("A");
            side.see(result(shape.call(side.methods, 1, side.body("second"))));
        });
    }

    @ParameterizedTest
    @MethodSource("readsAndWrites")
    void subscribingOnAnotherThreadMovesNeitherBodyNorKey(Shape shape) throws Exception {
        assertSame(side -> {
            TENANT.set("A");
            side.see(result(Flux.from(shape.call(side.methods, 1, side.body("value")))
                    .subscribeOn(Schedulers.boundedElastic())));
            side.see(side.cache.get("A1"));
        });
    }

    @ParameterizedTest
    @MethodSource("reads")
    void anArgumentThatIsChangedAfterTheCallChangesNothing(Shape shape) throws Exception {
        assertSame(side -> {
            StringBuilder reused = new StringBuilder();
            List<Publisher<Object>> calls = new ArrayList<>();
            for (int page = 1; page <= 2; page++) {
                reused.replace(0, 1, "" + page);
                calls.add(shape.call(side.methods, reused, () -> Mono.just("page " + reused)));
            }
            reused.replace(0, 1, "3");
            calls.forEach(call -> side.see(result(call)));
            Stream.of("1", "2", "3").forEach(key -> side.see(side.cache.get(key)));
        });
    }

    @ParameterizedTest
    @MethodSource("readsAndWrites")
    void aCallThatNobodySubscribesToDoesAsMuch(Shape shape) throws Exception {
        assertSame(side -> {
            side.cache.put("1", "old");
            Stream.of(1, 2).forEach(key -> shape.call(side.methods, key, side.body("new")));
            side.see(side.cache.get("1"));
            side.see(side.cache.get("2"));
        });
    }

    @ParameterizedTest
    @MethodSource("readsAndWrites")
    void failuresAndEmptyResultsArriveInTheSameWay(Shape shape) throws Exception {
        List<Supplier<Mono<Object>>> bodies = List.of(
                () -> {
                    throw new IllegalStateException("at the call");
                },
                () -> Mono.error(new IllegalStateException("later")),
                Mono::empty,
                () -> Mono.just("value"));
        assertSame(side -> {
            for (Supplier<Mono<Object>> body : bodies) {
                try {
                    Publisher<Object> call = shape.call(side.methods, 1, body);
                    side.see("returned");
                    side.see(result(call));
                } catch (IllegalStateException failure) {
                    side.see(failure.getMessage());
                }
            }
        });
    }

    @ParameterizedTest(name = "sync: {0}")
    @ValueSource(booleans = {false, true})
    void aFluxThatIsReadInPartIsCachedWhole(boolean sync) throws Exception {
        List<Function<Flux<Object>, Publisher<Object>>> parts =
                List.of(Flux::next, flux -> flux.take(2), flux -> flux.elementAt(1));
        assertSame(side -> {
            for (Function<Flux<Object>, Publisher<Object>> part : parts) {
                side.cache.clear();
                for (int call = 0; call < 2; call++) {
                    Supplier<Flux<Object>> body =
                            () -> Flux.<Object>just("a", "b", "c").doOnNext(side::see);
                    side.see(result(part.apply(sync ? side.methods.syncFlux(1, body) : side.methods.flux(1, body))));
                    side.see(side.cache.get("1"));
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void directCallsOnAPlainStoreAgreeInAndOutOfTransactions(int seed) throws Exception {
        assertSame(side -> directCalls(side, PLAIN, new Random(seed)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void directCallsOnAnAnnotatedCacheAgreeInAndOutOfTransactionsThatCommit(int seed) throws Exception {
        assertSame(side -> directCalls(side, ANNOTATED, new Random(seed)));
    }

    /** A load in a transaction is left out: it may not be kept, and then the next call finds another value. */
    private static void directCalls(Side side, String name, Random random) {
        Cache cache = side.cache(name);
        for (int round = 0; round < 150; round++) {
            boolean inTransaction = random.nextBoolean();
            Runnable calls = () -> IntStream.range(0, 4).forEach(i -> directCall(side, cache, random, inTransaction));
            side.see(inTransaction ? "transaction" : "none");
            Caller.current().serve(null);
            if (inTransaction) {
                side.inTransaction(name.equals(ANNOTATED) || random.nextBoolean(), calls);
            } else {
                calls.run();
            }
        }
    }

    private static void directCall(Side side, Cache cache, Random random, boolean inTransaction) {
        int key = random.nextInt(3);
        Integer value = random.nextInt(5) == 0 ? null : random.nextInt(1_000);
        int kind = random.nextInt(inTransaction ? 11 : 13);
        side.see("call " + kind + " of " + key + " with " + value);
        switch (kind) {
            case 0, 1 -> side.see(cache.get(key));
            case 2 -> side.see(cache.get(key, Integer.class));
            case 3 -> side.see(cache.retrieve(key) == null);
            case 4, 5 -> cache.put(key, value);
            case 6, 7 -> side.see(cache.putIfAbsent(key, value));
            case 8 -> cache.evict(key);
            case 9 -> side.see(cache.evictIfPresent(key));
            case 10 -> side.see(cache.invalidate());
            case 11 -> side.see(cache.get(key, () -> value));
            default ->
                side.see(cache.retrieve(key, () -> CompletableFuture.completedFuture(value))
                        .join());
        }
    }

    private static void seeElsewhere(Side side, String key) {
        side.see(Work.unchecked(() -> Work.elsewhere(() -> side.cache.get(key))));
    }

    @Test
    void whatATransactionPutsOrLoadsWaitsForItsCommit() throws Exception {
        assertDifferent("only once it commits", "[put] [loaded] [put] [loaded]", "null null null null", side -> {
            side.inTransaction(false, () -> {
                side.cache.put("1", "put");
                side.methods.plain(2, () -> "loaded");
                Stream.of("1", "2").forEach(key -> seeElsewhere(side, key));
            });
            Stream.of("1", "2").forEach(key -> seeElsewhere(side, key));
        });
    }

    @Test
    void anEvictInATransactionIsRepeatedAtItsEnd() throws Exception {
        assertDifferent("again when the transaction ends", "[old]", "null", side -> {
            side.inTransaction(true, () -> {
                side.cache.evict("1");
                Work.unchecked(() -> Work.elsewhere(() -> side.methods.plain(1, () -> "old")));
            });
            side.see(side.cache.get("1"));
        });
    }

    @Test
    void aWriteThatFailsInATransactionStillEvicts() throws Exception {
        assertDifferent("throws still evicts", "[old]", "null", side -> {
            side.cache.put("1", "old");
            side.inTransaction(
                    false,
                    () -> assertThatThrownBy(() -> side.methods.evict(1, () -> {
                        throw new IllegalStateException();
                    })));
            side.see(side.cache.get("1"));
        });
    }

    @Test
    void aLoadThatAnEvictOvertakesIsNotStored() throws Exception {
        assertDifferent("is not stored if its key is evicted", "[old] [old]", "null null", side -> {
            Function<Integer, Object> evictElsewhere =
                    key -> Work.unchecked(() -> Work.elsewhere(() -> side.methods.evict(key, () -> "old")));
            side.methods.plain(1, () -> evictElsewhere.apply(1));
            side.cache.get("2");
            side.cache.put("2", evictElsewhere.apply(2));
            Stream.of("1", "2").forEach(key -> side.see(side.cache.get(key)));
        });
    }

    @Test
    void aSecondSubscriptionIsAnsweredFromTheCache() throws Exception {
        assertDifferent("second subscription", "[1, 2]", "[1, 1]", side -> {
            AtomicInteger subscriptions = new AtomicInteger();
            side.see(result(side.methods
                    .mono(1, () -> Mono.fromSupplier(subscriptions::incrementAndGet))
                    .repeat(1)));
        });
    }

    private static Program contextOf(Shape shape) {
        return side -> side.see(result(shape.call(
                side.methods,
                1,
                () -> Mono.deferContextual(context -> Mono.just(context.getOrDefault("user", "nobody"))))));
    }

    @Test
    void aPublisherSeesItsSubscribersContextUnlessItIsSync() throws Exception {
        for (Shape shape : List.<Shape>of(Methods::mono, Methods::putMono, Methods::syncMono, Methods::syncFlux)) {
            assertSame(contextOf(shape));
        }
        assertDifferent("its subscriber's context", "[nobody]", "[ann]", contextOf(Methods::flux));
    }

    @Test
    void ofTwoOverlappingPutsNeitherStays() throws Exception {
        assertDifferent("overlap", "[second]", "null", side -> {
            Stream.of("first", "second")
                    .map(value -> side.methods.putMono(1, () -> Mono.just(value)))
                    .toList()
                    .forEach(Mono::block);
            side.see(side.cache.get("1"));
        });
    }

    @Test
    void aFluxThatEvictsKeepsAllItsElements() throws Exception {
        assertDifferent(
                "only its first element",
                "[a]",
                "[a, b]",
                side -> side.see(result(side.methods.evictFlux(1, () -> Flux.just("a", "b")))));
    }

    @Test
    void aCancelledWriteStillEvicts() throws Exception {
        assertDifferent("is cancelled", "[old]", "null", side -> {
            side.cache.put("cancelled", "old");
            side.methods.evictMono("cancelled", Mono::never).subscribe().dispose();
            side.see(side.cache.get("cancelled"));
        });
    }

    @Test
    void aValueThatCanBeReadOnceIsNotStored() throws Exception {
        assertDifferent("can be read only once", "true", "false", side -> {
            side.methods.plain(1, Stream::empty);
            side.see(side.cache.get("1") != null);
        });
    }

    @Test
    void aWaiterOfASyncLoadNeverRunsItsMethodOnAnotherThread() throws Exception {
        assertSame(side -> {
            Sinks.One<Object> source = Sinks.one();
            side.methods.syncFuture("outer", () -> {
                side.methods.plain("inner", () -> "value");
                return source.asMono();
            });
            CompletableFuture<Object> waiter = side.methods.syncFuture("outer", side.body("second"));
            side.cache.evict("inner");
            Work.elsewhere(() -> source.tryEmitValue("first"));
            side.see(Work.result(waiter));
        });
    }

    @Test
    void whatIsComputedFromSuchAWaitersValueIsNotStored() throws Exception {
        assertDifferent("computed from other cached values", "[first] [first]", "null null", side -> {
            Sinks.One<Object> source = Sinks.one();
            // The inner load is still running, so nothing shows yet that the middle one rests on it.
            side.methods.syncMono("middle", () -> side.methods.mono("inner", source::asMono));
            side.cache.evict("inner");
            side.methods.future("outer", () -> Mono.fromFuture(side.methods.syncFuture("middle", Mono::never)));
            source.tryEmitValue("first");
            Stream.of("middle", "outer").forEach(key -> side.see(side.cache.get(key)));
        });
    }
}

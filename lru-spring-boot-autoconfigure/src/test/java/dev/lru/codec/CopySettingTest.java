package dev.lru.codec;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.lru.annotation.EachKey;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruCopyAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Every caller changes the list that it gets, and no other caller may see that. */
@ExtendWith(OutputCaptureExtension.class)
class CopySettingTest {

    private static final AtomicInteger KEYS = new AtomicInteger();

    private static AnnotationConfigApplicationContext context;
    private static Menus menus;
    private static LruCacheManager caches;

    private final int key = KEYS.incrementAndGet();
    private final AtomicInteger loads = new AtomicInteger();

    interface Source extends Supplier<List<Object>> {}

    static class Menus {
        @Cacheable(cacheNames = "menus", key = "#id")
        public List<Object> plain(int id, Source source) {
            return source.get();
        }

        @Cacheable(cacheNames = "menus", key = "#id", sync = true)
        public List<Object> sync(int id, Source source) {
            return source.get();
        }

        @Cacheable(cacheNames = "menus", key = "#id")
        public Optional<List<Object>> optional(int id, Source source) {
            return Optional.of(source.get());
        }

        @Cacheable(cacheNames = "menus", key = "#id")
        public CompletableFuture<List<Object>> future(int id, Source source) {
            return completedFuture(source.get());
        }

        @Cacheable(cacheNames = "menus", key = "#id", sync = true)
        public CompletableFuture<List<Object>> syncFuture(int id, Source source) {
            return completedFuture(source.get());
        }

        @Cacheable(cacheNames = "menus", key = "#id")
        public Mono<List<Object>> mono(int id, Source source) {
            return Mono.fromSupplier(source);
        }

        @Cacheable(cacheNames = "menus", key = "#id", sync = true)
        public Mono<List<Object>> syncMono(int id, Source source) {
            return Mono.fromSupplier(source);
        }

        @Cacheable(cacheNames = "menus", key = "#id")
        public Flux<List<Object>> flux(int id, Source source) {
            return Mono.fromSupplier(source).flux();
        }

        @Cacheable(cacheNames = "menus", key = "#ids")
        public Map<Integer, List<Object>> bulk(@EachKey Set<Integer> ids, Source source) {
            return each(ids, source);
        }

        @Cacheable("menus")
        public List<Object> twoArguments(int id, String language) {
            return new ArrayList<>(List.of("tea"));
        }

        @CachePut(cacheNames = "menus", key = "#id")
        public List<Object> put(int id, List<Object> menu) {
            return menu;
        }

        @CachePut(cacheNames = "menus", key = "#id")
        public Flux<List<Object>> putFlux(int id, List<Object> menu) {
            return Flux.just(menu);
        }
    }

    @Configuration
    @EnableCaching
    @Import(Menus.class)
    @ImportAutoConfiguration(LruAutoConfiguration.class)
    static class Application {
        @Bean
        DataSourceTransactionManager transactionManager() {
            return new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:copies"));
        }
    }

    enum Way {
        PLAIN,
        SYNC,
        OPTIONAL,
        FUTURE,
        SYNC_FUTURE,
        MONO,
        SYNC_MONO,
        FLUX,
        BULK,
        GET,
        RETRIEVE,
        GET_ALL,
        STORE_GET,
        STORE_RETRIEVE,
        STORE_GET_ALL;

        /** Gets the menu, and adds to it as early as a caller can. */
        List<Object> getAndChange(int id, Source source) {
            LruCache cache = caches.getCache(name().startsWith("STORE") ? "store" : "menus");
            return switch (this) {
                case PLAIN -> change(menus.plain(id, source));
                case SYNC -> change(menus.sync(id, source));
                case OPTIONAL -> change(menus.optional(id, source).get());
                case FUTURE -> change(menus.future(id, source).join());
                case SYNC_FUTURE -> change(menus.syncFuture(id, source).join());
                case MONO -> menus.mono(id, source).map(CopySettingTest::change).block();
                case SYNC_MONO ->
                    menus.syncMono(id, source).map(CopySettingTest::change).block();
                case FLUX -> menus.flux(id, source).map(CopySettingTest::change).blockLast();
                case BULK -> change(menus.bulk(Set.of(id), source).get(id));
                case GET, STORE_GET -> change(cache.get(id, source::get));
                case RETRIEVE, STORE_RETRIEVE ->
                    change(cache.retrieve(id, () -> completedFuture(source.get()))
                            .join());
                case GET_ALL, STORE_GET_ALL ->
                    change(cache.<Integer, List<Object>>getAll(Set.of(id), ids -> each(ids, source))
                            .get(id));
            };
        }
    }

    @BeforeAll
    static void start() {
        context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of("lru.defaults.copy=true", "lru.caches.uncopied.copy=false")
                .applyTo(context);
        context.register(Application.class);
        context.refresh();
        menus = context.getBean(Menus.class);
        caches = context.getBean(LruCacheManager.class);
        menus.plain(0, ArrayList::new);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @ParameterizedTest
    @EnumSource
    void theLoaderAndEachHitHaveTheirOwnValue(Way way) {
        assertEachCallerIsAlone(way);
        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void soTheyDoInATransactionAndAfterIt(Way way) {
        inTransaction(() -> assertEachCallerIsAlone(way));
        assertEachCallerIsAlone(way);
        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void callersThatShareALoadHaveTheirOwnValues(Way way) throws Exception {
        List<List<Object>> results = callTogether(way, this::tea);

        assertThat(results).containsOnly(List.of("tea", "changed"));
        assertEachCallerIsAlone(way);
        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatCannotBeCopiedGoesToItsLoaderAlone(Way way) throws Exception {
        List<List<Object>> results = callTogether(way, this::uncopiable);

        assertThat(results).allMatch(menu -> menu.size() == 2);
        assertThat(way.getAndChange(key, this::uncopiable)).hasSize(2);
        assertThat(loads).hasValue(results.size() + 1);
    }

    @Test
    void aKeyOfSeveralArgumentsIsNoException() {
        for (int i = 0; i < 3; i++) {
            assertThat(change(menus.twoArguments(key, "en"))).containsExactly("tea", "changed");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePutterKeepsItsOwnValue(boolean transaction) {
        Runnable puts = () -> {
            change(menus.put(key, tea()));
            assertEachCallerIsAlone(Way.PLAIN);
            menus.putFlux(-key, tea()).map(CopySettingTest::change).blockLast();
        };
        if (transaction) {
            inTransaction(puts);
        } else {
            puts.run();
        }

        assertEachCallerIsAlone(Way.PLAIN);
        assertThat(caches.getCache("menus").get(-key).get()).isEqualTo(List.of(List.of("tea")));
        assertThat(loads).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"menus", "store"})
    @SuppressWarnings("unchecked")
    void springsCacheCopiesBothWays(String name) {
        LruCache cache = caches.getCache(name);
        Runnable calls = () -> {
            List<Object> put = tea();
            List<Object> offered = tea();
            cache.put(key, put);
            cache.evict(-key);
            assertThat(cache.putIfAbsent(-key, offered)).isNull();
            change(put);
            change(offered);
            for (int id : List.of(key, -key)) {
                change(cache.get(id, List.class));
                change((List<Object>) cache.putIfAbsent(id, tea()).get());
                assertThat(cache.get(id).get()).isEqualTo(List.of("tea"));
            }
        };

        calls.run();
        inTransaction(calls);

        assertThat(Stream.of(key, -key).map(id -> cache.get(id).get())).containsOnly(List.of("tea"));
    }

    @Test
    void aPutThatCannotBeCopiedEvictsTheKeyAndWarnsOnce(CapturedOutput output) {
        LruCache cache = caches.getCache("menus");
        List<Object> unfit = List.of("a private text", ClassLoader.getPlatformClassLoader());

        cache.put(key, tea());
        menus.put(key, unfit);
        assertThat(cache.get(key)).isNull();
        cache.put(key, tea());
        cache.put(key, unfit);
        assertThat(cache.get(key)).isNull();

        assertThat(output.getAll())
                .containsOnlyOnce("PlatformClassLoader has closed fields")
                .contains("The cache 'menus' has copy=true")
                .doesNotContain("a private text");
    }

    @Test
    void aWriteThatMustNotBeLostIsRefused() {
        LruCache store = caches.getCache("store");
        store.put(key, tea());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> store.put(key, uncopiable()))
                .withMessageContainingAll("'store'", "java.lang.Thread");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> caches.getCache("menus").putIfAbsent(key, uncopiable()));
        assertThat(store.get(key).get()).isEqualTo(List.of("tea"));
    }

    @Test
    void anotherCacheHandsOutItsOwnObject() {
        List<Object> menu = tea();
        caches.getCache("uncopied").put(key, menu);

        assertThat(caches.getCache("uncopied").get(key).get()).isSameAs(menu);
    }

    @Test
    void withoutKryoStartUpStopsOnlyIfACacheCopies() {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader("com.esotericsoftware"))
                .withUserConfiguration(Caching.class)
                .withConfiguration(AutoConfigurations.of(LruAutoConfiguration.class, LruCopyAutoConfiguration.class));

        runner.withPropertyValues("lru.defaults.copy=false")
                .run(started -> assertThat(started).hasNotFailed());
        runner.withPropertyValues("lru.caches.later.copy=true")
                .run(started -> assertThat(started).getFailure().hasMessageContaining("com.esotericsoftware:kryo:"));
    }

    @Configuration
    @EnableCaching
    static class Caching {}

    private void assertEachCallerIsAlone(Way way) {
        for (int i = 0; i < 3; i++) {
            assertThat(way.getAndChange(key, this::tea)).containsExactly("tea", "changed");
        }
    }

    /** The first caller's load ends only once two more callers wait. */
    private List<List<Object>> callTogether(Way way, Source source) throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        CountDownLatch loading = new CountDownLatch(1);
        List<FutureTask<List<Object>>> calls = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            FutureTask<List<Object>> call = new FutureTask<>(() -> way.getAndChange(key, () -> {
                loading.countDown();
                release.join();
                return source.get();
            }));
            calls.add(call);
            Thread thread = new Thread(call);
            thread.setDaemon(true);
            thread.start();
            assertThat(loading.await(30, SECONDS)).isTrue();
            await().pollInterval(Duration.ofMillis(2))
                    .until(() -> thread.getState().name().endsWith("WAITING"));
        }
        release.complete(null);
        List<List<Object>> results = new ArrayList<>();
        for (FutureTask<List<Object>> call : calls) {
            results.add(call.get(30, SECONDS));
        }
        return results;
    }

    private List<Object> tea() {
        loads.incrementAndGet();
        return new ArrayList<>(List.of("tea"));
    }

    private List<Object> uncopiable() {
        loads.incrementAndGet();
        return new ArrayList<>(List.of(new Thread()));
    }

    private static List<Object> change(List<Object> menu) {
        menu.add("changed");
        return menu;
    }

    private static Map<Integer, List<Object>> each(Set<Integer> ids, Source source) {
        Map<Integer, List<Object>> all = new HashMap<>();
        ids.forEach(id -> all.put(id, source.get()));
        return all;
    }

    private static void inTransaction(Runnable work) {
        new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                .executeWithoutResult(status -> work.run());
    }
}

package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.internal.Engines;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Mono;

/** The application's own error handler, key generator, resolver, second manager and method security. */
class CollaboratorsTest {

    private static final List<String> HANDLED = new CopyOnWriteArrayList<>();
    private static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "none");
    private static final String UNWEIGHABLE = "unweighable";

    private static AnnotationConfigApplicationContext context;
    private static Service service;
    private static LruCacheManager manager;

    record BrokenKey() {
        @Override
        public int hashCode() {
            throw new IllegalStateException("broken key");
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof BrokenKey;
        }
    }

    static class Service {
        @Cacheable("generated")
        public String generated(int id, String value) {
            return value;
        }

        @Cacheable("generated")
        public Mono<String> generatedMono(int id, String value) {
            return Mono.just(value);
        }

        @Cacheable(cacheResolver = "byTenant", key = "#p0")
        public Mono<String> resolved(int id, String value) {
            return Mono.just(value);
        }

        @Cacheable(cacheResolver = "byTenant", key = "#p0", sync = true)
        public String resolvedSync(int id, String value) {
            return value;
        }

        @Cacheable(cacheNames = "foreign", cacheManager = "other", key = "#p0")
        public String foreign(int id, String value) {
            return value;
        }

        @Caching(
                cacheable = {
                    @Cacheable(cacheNames = "ours", key = "#p0"),
                    @Cacheable(cacheNames = "foreign", cacheManager = "other", key = "#p0")
                })
        public String both(int id, Supplier<String> body) {
            return body.get();
        }

        @Cacheable(cacheNames = "ours", key = "@tenant.get() + #p0")
        public String byBean(int id, Supplier<String> body) {
            return body.get();
        }

        @PreAuthorize("hasAuthority('reader')")
        @Cacheable(cacheNames = "ours", key = "#p0")
        public String secured(int id, String value) {
            return value;
        }
    }

    @EnableMethodSecurity
    static class Collaborators implements CachingConfigurer {
        @Override
        public KeyGenerator keyGenerator() {
            return (target, method, args) -> TENANT.get() + args[0];
        }

        @Override
        public CacheErrorHandler errorHandler() {
            return new RecordingHandler();
        }

        @Bean
        @Primary
        LruCacheManager ours() {
            return new LruCacheManager((name, builder) ->
                    builder.maxWeight(100).weigher((key, value) -> UNWEIGHABLE.equals(value) ? -1 : 1));
        }

        @Bean
        CacheManager other() {
            return new ConcurrentMapCacheManager();
        }

        @Bean
        CacheResolver byTenant(LruCacheManager ours) {
            return operation -> List.of(ours.getCache(TENANT.get()));
        }

        @Bean
        ThreadLocal<String> tenant() {
            return TENANT;
        }
    }

    static class RecordingHandler implements CacheErrorHandler {
        @Override
        public void handleCacheGetError(RuntimeException failure, Cache cache, Object key) {
            HANDLED.add("get");
        }

        @Override
        public void handleCachePutError(RuntimeException failure, Cache cache, Object key, Object value) {
            HANDLED.add("put");
        }

        @Override
        public void handleCacheEvictError(RuntimeException failure, Cache cache, Object key) {
            HANDLED.add("evict");
        }

        @Override
        public void handleCacheClearError(RuntimeException failure, Cache cache) {
            HANDLED.add("clear");
        }
    }

    @BeforeAll
    static void start() {
        context = new AnnotationConfigApplicationContext(
                Collaborators.class, Service.class, Methods.class, LruAutoConfiguration.class);
        service = context.getBean(Service.class);
        manager = context.getBean(LruCacheManager.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @AfterEach
    void reset() {
        HANDLED.clear();
        TENANT.remove();
        SecurityContextHolder.clearContext();
        manager.getCacheNames().forEach(name -> manager.getCache(name).clear());
    }

    private static List<Object> keysOf(String cache) {
        return manager.getCache(cache).getNativeCache().oldestFirst();
    }

    @Test
    void theErrorHandlerHearsOfABrokenKeyAndTheCallGoesOn() throws Exception {
        Methods methods = context.getBean(Methods.class);
        BrokenKey key = new BrokenKey();

        assertThat(methods.plain(key, () -> "plain")).isEqualTo("plain");
        assertThat(methods.sync(key, () -> "sync")).isEqualTo("sync");
        assertThat(methods.mono(key, () -> Mono.just("mono")).block()).isEqualTo("mono");
        assertThat(methods.evict(key, () -> "evict")).isEqualTo("evict");

        assertThat(HANDLED).containsExactly("get", "get", "get", "evict");
    }

    @Test
    void theErrorHandlerHearsOfAValueThatCannotBeStoredAndTheOldOneGoes() throws Exception {
        Methods methods = context.getBean(Methods.class);
        methods.put(1, () -> "old");

        assertThat(methods.put(1, () -> UNWEIGHABLE)).isEqualTo(UNWEIGHABLE);
        assertThat(methods.plain(2, () -> UNWEIGHABLE)).isEqualTo(UNWEIGHABLE);
        assertThat(methods.sync(3, () -> UNWEIGHABLE)).isEqualTo(UNWEIGHABLE);
        assertThat(service.resolvedSync(4, UNWEIGHABLE)).isEqualTo(UNWEIGHABLE);

        assertThat(HANDLED).containsExactly("put", "put", "put", "put");
        assertThat(keysOf(App.CACHE)).isEmpty();
    }

    @Test
    void theErrorHandlerNeverHidesTheMethodsOwnFailure() {
        Methods methods = context.getBean(Methods.class);

        assertThatThrownBy(() -> methods.sync(1, () -> {
                    throw new IllegalStateException("down");
                }))
                .hasMessage("down");
        assertThat(HANDLED).isEmpty();
    }

    @Test
    void aCancelIsNoErrorAndStartsNoSecondLoad() {
        Methods methods = context.getBean(Methods.class);
        AtomicInteger loads = new AtomicInteger();

        methods.syncFuture(1, () -> {
                    loads.incrementAndGet();
                    return new CompletableFuture<>();
                })
                .cancel(false);

        assertThat(loads).hasValue(1);
        assertThat(HANDLED).isEmpty();
    }

    @Test
    void generatorsAndResolversRunOnTheCallersThreadAtTheCall() {
        TENANT.set("a");
        service.generated(1, "first");
        Mono<String> generated = service.generatedMono(2, "first");
        Mono<String> resolved = service.resolved(3, "first");
        assertThat(service.generated(1, "second")).isEqualTo("first");

        TENANT.set("b");
        generated.then(resolved).block();

        assertThat(keysOf("generated")).containsExactly("a1", "a2");
        assertThat(keysOf("a")).containsExactly(3);
    }

    @Test
    void anotherManagersCachesWorkAsTheyAlwaysDid() {
        Cache foreign = context.getBean("other", CacheManager.class).getCache("foreign");

        service.foreign(1, "first");
        assertThat(service.foreign(1, "second")).isEqualTo("first");
        assertThat(service.both(1, () -> "second")).isEqualTo("first");
        service.both(2, () -> "both");

        assertThat(foreign.get(2, String.class)).isEqualTo("both");
        assertThat(keysOf("ours")).containsExactly(2);
        assertThat(Engines.runningLoads(manager.getCache("ours").getNativeCache()))
                .isZero();
    }

    @Test
    void anEvictBeatsALoadUnderCachingOrABeanReference() {
        Supplier<String> evictedMeanwhile = () -> {
            Work.unchecked(() -> Work.elsewhere(manager.getCache("ours")::invalidate));
            return "late";
        };

        service.both(3, evictedMeanwhile);
        assertThat(keysOf("ours")).isEmpty();
        service.byBean(1, evictedMeanwhile);
        service.byBean(2, () -> "kept");

        assertThat(keysOf("ours")).containsExactly("none2");
    }

    @Test
    void methodSecurityRunsOnEveryHit() {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("user", "", "reader"));
        service.secured(1, "secret");
        assertThat(service.secured(1, "loaded again")).isEqualTo("secret");

        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("user", "", "guest"));

        assertThatThrownBy(() -> service.secured(1, "loaded again")).isInstanceOf(AccessDeniedException.class);
    }
}

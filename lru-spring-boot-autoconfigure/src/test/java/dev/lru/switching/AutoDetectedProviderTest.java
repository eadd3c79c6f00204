package dev.lru.switching;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.caches;
import static dev.lru.autoconfigure.Starter.linesToAdd;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.core.HazelcastInstance;
import dev.lru.autoconfigure.Starter.OwnCaching;
import dev.lru.cache.LruCacheManager;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Applications that named no provider, and got one from what was on the class path. No server is started or called. */
class AutoDetectedProviderTest {

    private final ApplicationContextRunner caching = RUNNER.withUserConfiguration(OwnCaching.class);
    private final ApplicationContextRunner redis = withRedis(caching);

    static class CopiesValues {
        @Bean
        CacheManagerCustomizer<ConcurrentMapCacheManager> former() {
            return manager -> manager.setStoreByValue(true);
        }
    }

    @Test
    void whereBootChoseRedisTheApplicationMustDecideOnTheLink() {
        redis.withPropertyValues("lru.enabled=false")
                .run(context -> assertThat(context).hasSingleBean(RedisCacheManager.class));

        for (String choice : List.of("lru.enabled=", "lru.enabled=true")) {
            redis.withPropertyValues(choice)
                    .run(context -> assertStopped(
                            context,
                            "lru.redis.enabled=true",
                            "lru.defaults.shared=true",
                            "lru.redis.secret=",
                            "lru.defaults.copy=true",
                            "kryo",
                            "lru.redis.enabled=false",
                            "spring.cache.type=redis"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru.redis.enabled=true", "lru.redis.enabled=false", "spring.cache.type=lru"})
    void anyDecisionWillDo(String decision) {
        redis.withPropertyValues(decision).run(context -> assertThat(context).hasSingleBean(LruCacheManager.class));
    }

    @Test
    void aRedisThatNeverCachedAsksForNothing() {
        withRedis(RUNNER).run(context -> assertThat(caches(context)).isTrue());
    }

    @Test
    void cacheNamesStayOpenWhereTheyWere() {
        redis.withPropertyValues("spring.cache.cache-names=books", "lru.redis.enabled=false")
                .run(context -> {
                    assertThat(caches(context)).isTrue();
                    assertThat(context.getBean(CacheManager.class).getCacheNames())
                            .containsExactly("books", "tickets");
                });
        caching.withPropertyValues("spring.cache.cache-names=tickets")
                .run(context -> assertThat(context.getBean(CacheManager.class).getCache("books"))
                        .isNull());
    }

    @Test
    void givesTheLinesForHazelcastAndTheyWork() {
        Config config = new Config();
        config.getMapConfig("default").setTimeToLiveSeconds(600);
        config.getMapConfig("users")
                .setMaxIdleSeconds(60)
                .getEvictionConfig()
                .setEvictionPolicy(EvictionPolicy.LRU)
                .setSize(50);
        HazelcastInstance member = stub(HazelcastInstance.class, "getConfig", config);
        ApplicationContextRunner hazelcast = caching.withBean(HazelcastInstance.class, () -> member);

        hazelcast.run(stopped -> {
            List<String> lines = linesToAdd(stopped);
            assertThat(lines)
                    .containsExactly(
                            "lru.enabled=true",
                            "lru.defaults.expire-after-write=10m",
                            "lru.caches.users.capacity=50",
                            "lru.caches.users.expire-after-access=1m");
            assertStopped(stopped, "lru.redis.enabled=false");
            hazelcast
                    .withPropertyValues(lines.toArray(String[]::new))
                    .withPropertyValues("lru.redis.enabled=false")
                    .run(context -> assertThat(caches(context)).isTrue());
        });
    }

    @Test
    void stopsForTheOnlyJCacheProviderUnlessItIsEhcache() {
        caching.withClassLoader(withOneJCacheProvider("hazelcast"))
                .run(context -> assertStopped(context, "HazelcastCachingProvider", "lru.enabled=true"));
        caching.withClassLoader(withOneJCacheProvider("ehcache"))
                .run(context -> assertThat(caches(context)).isTrue());
    }

    @Test
    void stopsForInfinispan() {
        caching.withClassLoader(withEmptyClassesOf(Provider.INFINISPAN, null))
                .run(context ->
                        assertStopped(context, "cached in Infinispan", "lru.enabled=true", "lru.redis.enabled=true"));
    }

    @Test
    void asksAboutTheLinkForCouchbase() throws ClassNotFoundException {
        ClassLoader couchbase = withEmptyClassesOf(Provider.COUCHBASE, null);
        caching.withClassLoader(couchbase)
                .withBean(couchbase.loadClass(Provider.COUCHBASE.mainClass))
                .run(context -> assertStopped(context, "through Couchbase", "lru.redis.enabled=true"));
    }

    @Test
    void stopsAtCache2ksFile() {
        caching.withClassLoader(withEmptyClassesOf(Provider.CACHE2K, "cache2k-springDefault.xml"))
                .run(context -> assertStopped(context, "Remove the file cache2k-springDefault.xml"));
    }

    @Test
    void stopsAtACustomizerOfThePlainMapWhereThatWasTheProvider() {
        caching.withUserConfiguration(CopiesValues.class)
                .withClassLoader(new FilteredClassLoader("com.github.benmanes"))
                .run(context -> assertStopped(context, "'former'", "spring.cache.type=simple"));
    }

    private static ApplicationContextRunner withRedis(ApplicationContextRunner runner) {
        return runner.withBean(
                RedisConnectionFactory.class,
                () -> stub(RedisConnectionFactory.class, "getConvertPipelineAndTxResults", true));
    }

    private static <T> T stub(Class<T> type, String method, Object answer) {
        MethodInterceptor answers = call -> call.getMethod().getName().equals(method) ? answer : null;
        return ProxyFactory.getProxy(type, answers);
    }

    /** Only their presence counts, and the real libraries would change what Boot detects in every other test. */
    private static ClassLoader withEmptyClassesOf(Provider provider, String file) {
        return new ClassLoader(AutoDetectedProviderTest.class.getClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (!List.of(provider.mainClass, provider.managerClass).contains(name)) {
                    throw new ClassNotFoundException(name);
                }
                byte[] bytes =
                        new ByteBuddy().subclass(Object.class).name(name).make().getBytes();
                return defineClass(name, bytes, 0, bytes.length);
            }

            @Override
            protected URL findResource(String name) {
                return name.equals(file) ? getParent().getResource("META-INF/spring.factories") : null;
            }
        };
    }

    private static ClassLoader withOneJCacheProvider(String jar) {
        return new ClassLoader(AutoDetectedProviderTest.class.getClassLoader()) {
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                List<URL> found = Collections.list(super.getResources(name));
                found.removeIf(url ->
                        name.endsWith(".CachingProvider") && !url.toString().contains(jar));
                return Collections.enumeration(found);
            }
        };
    }
}

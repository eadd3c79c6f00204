package dev.lru.switching;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.linesToAdd;
import static dev.lru.autoconfigure.Starter.lru;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.CacheLoader;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.CaffeineSpec;
import dev.lru.autoconfigure.Starter.OwnCaching;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.cache.Cache2kBuilderCustomizer;
import org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer;
import org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.support.ResourcePropertySource;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

class FormerProviderTest {

    private final ApplicationContextRunner runner = RUNNER.withBean(TestClock.class);

    static class Builder {
        @Bean
        Caffeine<Object, Object> former() {
            return Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1));
        }
    }

    static class RawBuilder {
        @Bean
        @SuppressWarnings("rawtypes") // As tutorials write it.
        Caffeine former() {
            return Caffeine.newBuilder().maximumSize(5);
        }
    }

    static class Loader {
        @Bean
        CacheLoader<Object, Object> former() {
            return key -> key;
        }
    }

    static class Customizer {
        @Bean
        CacheManagerCustomizer<CaffeineCacheManager> former() {
            return manager -> manager.setCacheSpecification("expireAfterWrite=1m");
        }
    }

    static class RedisDefaults {
        @Bean
        RedisCacheConfiguration former() {
            return RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofMinutes(1));
        }
    }

    static class OwnCache {
        @Bean
        Caffeine<Object, Object> builder() {
            return Caffeine.newBuilder().maximumSize(7).weakKeys();
        }

        @Bean
        Cache<Object, Object> own(Caffeine<Object, Object> builder) {
            return builder.build();
        }
    }

    static class CustomCaches {
        @Bean
        CacheManagerCustomizer<CaffeineCacheManager> former() {
            return manager -> {
                manager.setCacheSpecification("maximumSize=500,expireAfterWrite=90s");
                manager.registerCustomCache(
                        "users",
                        Caffeine.from("maximumSize=500,expireAfterAccess=2h").build());
                manager.registerCustomCache(
                        "a.b:c d", Caffeine.from("expireAfterWrite=60s").build());
            };
        }
    }

    static class Unrelated {
        @Bean
        CacheLoader<String, Integer> lengths() {
            return String::length;
        }

        @Bean
        CacheManagerCustomizer<CacheManager> anyManager() {
            return manager -> manager.getCache("customized");
        }
    }

    @Test
    void theSpecGivesDefaultsThatOurSettingsOutrank() {
        runner.withPropertyValues(
                        "spring.cache.caffeine.spec=maximumSize=500, expireAfterWrite=1m,recordStats",
                        "lru.caches.small.capacity=2")
                .run(context -> {
                    assertThat(lru(context, "any").capacity()).isEqualTo(500);
                    assertThat(lru(context, "small").capacity()).isEqualTo(2);
                    assertLivesOneMinute(context, "small");
                });
    }

    @Test
    void honoursASpecBean() {
        runner.withBean(CaffeineSpec.class, () -> CaffeineSpec.parse("expireAfterAccess=60s"))
                .run(context -> assertLivesOneMinute(context, "any"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring.cache.redis.time-to-live=60000", "spring.cache.couchbase.expiration=1m"})
    void honoursTheLifetimeThatAServerHad(String property) {
        runner.withPropertyValues(property).run(context -> assertLivesOneMinute(context, "any"));
    }

    @Test
    void stopsAtAnOptionThatItCannotHonour() {
        runner.withPropertyValues("spring.cache.caffeine.spec=maximumSize=5,softValues")
                .run(context -> assertStopped(context, "'softValues' in spring.cache.caffeine.spec", "max-weight"));
    }

    @ParameterizedTest
    @ValueSource(classes = {Builder.class, RawBuilder.class, Loader.class, Customizer.class, RedisDefaults.class})
    void stopsAtABeanThatWouldBeIgnoredUnlessLruIsChosenByName(Class<?> configuration) {
        runner.withUserConfiguration(configuration).run(context -> assertStopped(context, "'former'", "lru.defaults"));
        for (String choice : List.of("lru.enabled=true", "spring.cache.type=lru")) {
            runner.withUserConfiguration(configuration)
                    .withPropertyValues(choice)
                    .run(context -> assertThat(context).hasSingleBean(LruCacheManager.class));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jcache.config", "jcache.provider", "infinispan.config"})
    void stopsAtAnotherProvidersProperty(String name) {
        runner.withPropertyValues("spring.cache." + name + "=missing")
                .run(context -> assertStopped(context, "Remove spring.cache." + name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru.enabled=", "lru.enabled=true"})
    void honoursABuilderThatBootGaveToCaffeine(String choice) {
        runner.withUserConfiguration(OwnCaching.class, Builder.class)
                .withPropertyValues(choice)
                .run(context -> assertLivesOneMinute(context, "any"));
    }

    @Test
    void honoursACustomizerWhereEnabledSilencesTheReport() {
        runner.withUserConfiguration(Customizer.class)
                .withPropertyValues("lru.enabled=true")
                .run(context -> assertLivesOneMinute(context, "any"));
    }

    @Test
    void stopsAtAnOptionOfSuchABuilderThatItCannotHonour() {
        runner.withUserConfiguration(OwnCaching.class, OwnCache.class).run(context -> {
            assertThat(linesToAdd(context)).containsExactly("lru.defaults.capacity=7");
            assertStopped(context, "Caffeine's keyStrength=weak");
        });
    }

    @Test
    void leavesAloneABuilderThatOnlyEverBuiltTheApplicationsOwnCache() {
        runner.withUserConfiguration(OwnCache.class)
                .run(context -> assertThat(lru(context, "any").capacity()).isEqualTo(10_000));
    }

    @Test
    void givesTheLinesForEachCacheOfACustomizerAndTheyWork() {
        runner.withUserConfiguration(CustomCaches.class).run(stopped -> {
            List<String> lines = linesToAdd(stopped);
            assertThat(lines)
                    .containsExactly(
                            "lru.defaults.capacity=500",
                            "lru.defaults.expire-after-write=90s",
                            "lru.caches[a.b\\:c\\ d].capacity=none",
                            "lru.caches[a.b\\:c\\ d].expire-after-write=1m",
                            "lru.caches.users.expire-after-access=2h",
                            "lru.caches.users.expire-after-write=none");

            ByteArrayResource file =
                    new ByteArrayResource(String.join("\n", lines).getBytes(UTF_8));
            PropertySource<?> written = new ResourcePropertySource("file", file);
            runner.withInitializer(context ->
                            context.getEnvironment().getPropertySources().addLast(written))
                    .run(context -> {
                        assertLivesOneMinute(context, "a.b:c d");
                        assertThat(lru(context, "users").capacity()).isEqualTo(500);
                    });
        });
    }

    @Test
    void givesTheLinesForRedisAndAsksAboutTheLink() {
        RedisCacheConfiguration none = RedisCacheConfiguration.defaultCacheConfig();
        RedisCacheManagerBuilderCustomizer customizer = builder -> builder.withCacheConfiguration("forever", none)
                .withCacheConfiguration(
                        "sessions", none.entryTtl(Duration.ofDays(1)).enableTimeToIdle())
                .withCacheConfiguration("tokens", none.entryTtl((key, value) -> Duration.ofSeconds(1)));
        runner.withUserConfiguration(RedisDefaults.class)
                .withBean("perCache", RedisCacheManagerBuilderCustomizer.class, () -> customizer)
                .run(context -> {
                    assertThat(linesToAdd(context))
                            .containsExactly(
                                    "lru.defaults.expire-after-write=1m",
                                    "lru.caches.forever.expire-after-write=none",
                                    "lru.caches.sessions.expire-after-access=1d",
                                    "lru.caches.sessions.expire-after-write=none");
                    assertStopped(
                            context, "'former', and the bean 'perCache'", "a TtlFunction", "lru.redis.enabled=true");
                });
    }

    @Test
    void givesTheLinesForCache2k() {
        runner.withBean(
                        Cache2kBuilderCustomizer.class,
                        () -> builder -> builder.entryCapacity(9).expireAfterWrite(1500, TimeUnit.MILLISECONDS))
                .run(context -> assertThat(linesToAdd(context))
                        .containsExactly("lru.defaults.capacity=9", "lru.defaults.expire-after-write=1500ms"));
    }

    @Test
    void acceptsBeansThatBootWouldNotHaveGivenToCaffeineAlone() {
        runner.withUserConfiguration(Unrelated.class)
                .run(context -> assertThat(
                                context.getBean(LruCacheManager.class).getCacheNames())
                        .containsExactly("customized"));
    }

    private static void assertLivesOneMinute(ApplicationContext context, String cache) {
        Lru<Object, Object> lru = lru(context, cache);
        lru.put("a", 1);
        context.getBean(TestClock.class).advance(Duration.ofSeconds(59));
        assertThat(lru.peek("a")).isEqualTo(1);
        context.getBean(TestClock.class).advance(Duration.ofSeconds(1));
        assertThat(lru.peek("a")).isNull();
    }
}

package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.CacheLoader;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.CaffeineSpec;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.test.TestClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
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
            return Caffeine.newBuilder();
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

    @Test
    void honoursTheLifetimeThatRedisHad() {
        runner.withPropertyValues("spring.cache.redis.time-to-live=60000")
                .run(context -> assertLivesOneMinute(context, "any"));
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
        runner.withUserConfiguration(configuration)
                .withPropertyValues("spring.cache.type=lru")
                .run(context -> assertThat(context).hasSingleBean(LruCacheManager.class));
    }

    @Test
    void stopsAtAnotherProvidersConfigurationFile() {
        runner.withPropertyValues("spring.cache.jcache.config=classpath:ehcache.xml")
                .run(context -> assertStopped(context, "spring.cache.jcache.config"));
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

package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.atLeastOnce;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.reset;
import static org.mockito.Mockito.verify;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.core.Lru;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.support.NoOpCache;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Rule 12: a test's spy on the cache manager is asked for the cache on each call, as stock Spring asks it. */
class SpiedManagerTest {

    @Nested
    @SpringJUnitConfig({CachedCalls.class, CaffeineCaching.class})
    @TestPropertySource(properties = "spring.cache.type=caffeine")
    class OnStock extends SpyChecks {
        @Override
        Cache cacheThatKeepsNothing() {
            return new NoOpCache(CachedCalls.INNER);
        }
    }

    @Nested
    @SpringJUnitConfig({CachedCalls.class, LruCaching.class})
    class OnLru extends SpyChecks {
        @Override
        Cache cacheThatKeepsNothing() {
            return new LruCache(CachedCalls.INNER, Lru.builder().capacity(0).build());
        }
    }

    @ImportAutoConfiguration(LruAutoConfiguration.class)
    static class LruCaching {}

    @EnableCaching
    @ImportAutoConfiguration(CacheAutoConfiguration.class)
    static class CaffeineCaching {}

    abstract static class SpyChecks {

        @MockitoSpyBean
        private CacheManager manager;

        @Autowired
        private CachedCalls calls;

        abstract Cache cacheThatKeepsNothing();

        @BeforeEach
        void warmUp() {
            calls.clear();
            calls.load(1, () -> "cached");
            assertThat(calls.load(1, () -> "again")).isEqualTo("cached");
            clearInvocations(manager);
        }

        @Test
        void theSpySeesAHit() {
            calls.load(1, () -> "again");
            verify(manager, atLeastOnce()).getCache(CachedCalls.INNER);
        }

        @Test
        void aStubbedCacheIsUsedUntilTheSpyIsReset() {
            doReturn(cacheThatKeepsNothing()).when(manager).getCache(CachedCalls.INNER);

            assertThat(calls.load(1, () -> "stubbed")).isEqualTo("stubbed");
            assertThat(calls.loadSync(1, () -> "stubbed")).isEqualTo("stubbed");
            calls.put(1, () -> "stubbed");
            calls.evict(1, () -> {});

            reset(manager);
            assertThat(calls.load(1, () -> "again")).isEqualTo("cached");
        }
    }
}

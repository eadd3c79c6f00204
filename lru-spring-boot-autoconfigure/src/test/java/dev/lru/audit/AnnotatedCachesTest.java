package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.freshness.CacheView;
import java.lang.annotation.Annotation;
import java.util.Collection;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;

class AnnotatedCachesTest extends AuditTestBase {

    static class Library {
        @Cacheable({"books", "titles"})
        public void find(long id) {}

        @CacheEvict(cacheNames = "evicted", condition = "false")
        public void forget(long id) {}

        @Cacheable(cacheNames = "resolved", cacheResolver = "resolver")
        public void resolve(long id) {}

        @Cacheable(cacheNames = "second", cacheManager = "second")
        public void inSecond(long id) {}
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void createsEachNamedCacheInItsManager(boolean audit) {
        runner.withPropertyValues("lru.audit.enabled=" + audit)
                .withBean("first", LruCacheManager.class, LruCacheManager::new, bean -> bean.setPrimary(true))
                .withBean("second", LruCacheManager.class, LruCacheManager::new, bean -> bean.setLazyInit(true))
                .withBean(Library.class, Library::new, bean -> bean.setLazyInit(true))
                .run(context -> {
                    assertThat(context.getBean("first", CacheManager.class).getCacheNames())
                            .containsExactly("books", "evicted", "titles");
                    assertThat(context.getBean("second", CacheManager.class).getCacheNames())
                            .containsExactly("second");
                });
    }

    @Test
    void createsNoneThatTheFixedNamesLack() {
        runner.withPropertyValues("lru.audit.enabled=false", "spring.cache.cache-names=books")
                .withBean(Library.class)
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .containsExactly("books"));
    }

    @Test
    void createsNoneInAnotherProvidersManager() {
        runner.withBean(CacheManager.class, CaffeineCacheManager::new)
                .withBean(Library.class)
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .isEmpty());
    }

    @CacheDefaults(cacheName = "byDefault")
    static class Standard {
        @CacheResult(cacheName = "results", exceptionCacheName = "failures")
        public String find(long id) {
            return "";
        }

        @javax.cache.annotation.CachePut
        public void save(long id, @CacheValue String value) {}

        @CacheRemove(cacheName = "removed")
        public void remove(long id) {}

        @CacheRemoveAll(cacheName = "cleared")
        public void clear() {}

        @CacheResult(cacheName = "resolved", cacheResolverFactory = Resolvers.class)
        public String resolve(long id) {
            return "";
        }

        @Cacheable("results")
        public String byName(String name) {
            return "";
        }

        @CacheEvict("results")
        public void evictWhatJsr107Stored(long id) {}
    }

    static class Resolvers implements CacheResolverFactory {
        @Override
        public javax.cache.annotation.CacheResolver getCacheResolver(CacheMethodDetails<? extends Annotation> method) {
            return Mockito.mock();
        }

        @Override
        public javax.cache.annotation.CacheResolver getExceptionCacheResolver(CacheMethodDetails<CacheResult> method) {
            return Mockito.mock();
        }
    }

    static class Unnamed {
        @CacheResult
        public String find(long id, String[] parts) {
            return "";
        }
    }

    @Test
    void createsTheCachesOfJsr107Annotations() {
        runner.withBean(Standard.class)
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .containsExactly("byDefault", "cleared", "failures", "removed", "results"));
    }

    @Test
    void generatesTheNameThatSpringDoes() {
        runner.withBean(Unnamed.class).run(context -> {
            LruCacheManager manager = context.getBean(LruCacheManager.class);
            Collection<String> atStartUp = manager.getCacheNames();
            context.getBean(Unnamed.class).find(1, new String[0]);

            assertThat(manager.getCacheNames()).hasSize(1).isEqualTo(atStartUp);
            assertThat(manager.findCache(atStartUp.iterator().next())
                            .getNativeCache()
                            .oldestFirst())
                    .hasSize(1);
        });
    }

    @Test
    void findsTheCacheBehindADecorator() {
        LruCacheManager manager = new LruCacheManager();
        runner.withBean(CacheManager.class, () -> new TransactionAwareCacheManagerProxy(manager))
                .withBean(Library.class)
                .run(context -> {
                    CacheInterceptor interceptor = context.getBean(CacheInterceptor.class);
                    BeanScan scan = new BeanScan(context.getBeanFactory(), interceptor.getCacheOperationSource());
                    CacheLookup lookup = new CacheLookup(context.getBeanFactory(), interceptor);

                    assertThat(CacheAudit.createCaches(scan, lookup))
                            .extracting(CacheView::name)
                            .containsExactlyInAnyOrder("books", "titles", "evicted");
                });
    }
}

package dev.lru.contract;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

class SpringCacheKeepsTheContractTest {

    @Test
    void throughSpringsCacheInterface() {
        LruContract.of(setup -> {
                    LruCache cache = new LruCache(
                            "values", Lru.builder().capacity(setup.capacity()).build());
                    Lru<Object, Object> lru = cache.getNativeCache();
                    return CacheAdapter.of(
                                    key -> cache.get(key, ContractValue.class),
                                    cache::put,
                                    cache::evict,
                                    lru::size,
                                    lru::oldestFirst)
                            .withClear(cache::clear);
                })
                .verify();
    }

    @Test
    void throughAnnotatedMethods() {
        verifyProxy(true, values -> values::find);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void throughSynchronizedLoads(boolean classProxy) {
        verifyProxy(classProxy, values -> key -> {
            try {
                return values.require(key);
            } catch (NotFound miss) {
                return null;
            }
        });
    }

    private static void verifyProxy(boolean classProxy, Function<Values, Function<Long, ContractValue>> get) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class, LruAutoConfiguration.class))
                .withPropertyValues("spring.aop.proxy-target-class=" + classProxy)
                .withBean(AnnotatedValues.class)
                .run(context -> {
                    Values values = context.getBean(Values.class);
                    Lru<Object, Object> lru = context.getBean(LruCacheManager.class)
                            .getCache("values")
                            .getNativeCache();
                    LruContract.of(setup -> {
                                values.deleteAll();
                                lru.resize(setup.capacity());
                                return CacheAdapter.of(
                                                get.apply(values),
                                                values::save,
                                                values::delete,
                                                lru::size,
                                                lru::oldestFirst)
                                        .withClear(values::deleteAll);
                            })
                            .randomSequences(30, 200)
                            .verify();
                });
    }

    interface Values {
        ContractValue find(Long id);

        ContractValue require(Long id);

        ContractValue save(Long id, ContractValue value);

        void delete(Long id);

        void deleteAll();
    }

    /** Its reads find nothing and store nothing, so whatever they return came from the cache. */
    @CacheConfig(cacheNames = "values")
    static class AnnotatedValues implements Values {
        @Override
        @Cacheable(unless = "#result == null")
        public ContractValue find(Long id) {
            return null;
        }

        @Override
        @Cacheable(sync = true)
        public ContractValue require(Long id) {
            throw new NotFound();
        }

        @Override
        @CachePut(key = "#id")
        public ContractValue save(Long id, ContractValue value) {
            return value;
        }

        @Override
        @CacheEvict
        public void delete(Long id) {}

        @Override
        @CacheEvict(allEntries = true)
        public void deleteAll() {}
    }

    static class NotFound extends RuntimeException {}
}

package dev.lru.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EvictTags;
import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;

/** An aspect on {@code CacheManager.getCache}, as for tenants or tracing, puts a proxy in the manager's place. */
class ProxiedManagerTest {

    @Aspect
    static class Tenants {

        static String current;

        @Around("execution(* org.springframework.cache.CacheManager.getCache(String)) && args(name)")
        Object ofTheTenant(ProceedingJoinPoint call, String name) throws Throwable {
            return call.proceed(new Object[] {current == null ? name : current + "." + name});
        }
    }

    static class Greetings {

        @Cacheable(cacheNames = "greetings", key = "0")
        @CacheTags("'all'")
        public String find(Supplier<String> body) {
            return body.get();
        }

        @EvictTags("'all'")
        public void evictAll() {}
    }

    @AfterEach
    void forgetTheTenant() {
        Tenants.current = null;
    }

    @ParameterizedTest(name = "class proxies: {0}")
    @ValueSource(booleans = {true, false})
    void theApplicationStartsAndTheAspectChoosesTheCacheOfEachCall(boolean classProxies) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        AopAutoConfiguration.class,
                        LruAutoConfiguration.class,
                        LruDiagnosticsAutoConfiguration.class,
                        LruAuditAutoConfiguration.class))
                .withPropertyValues("spring.aop.proxy-target-class=" + classProxies)
                .withUserConfiguration(Tenants.class, Greetings.class)
                .run(context -> {
                    CacheManager manager = context.getBean(CacheManager.class);
                    assertThat(AopUtils.isAopProxy(manager)).isTrue();
                    Greetings greetings = context.getBean(Greetings.class);
                    AtomicInteger loads = new AtomicInteger();
                    Supplier<String> body = () -> Tenants.current + loads.incrementAndGet();
                    Function<String, String> findAs = tenant -> {
                        Tenants.current = tenant;
                        return greetings.find(body);
                    };

                    assertThat(Stream.of("a", "b", "a", "b").map(findAs)).containsExactly("a1", "b2", "a1", "b2");
                    greetings.evictAll();
                    assertThat(findAs.apply("a")).isEqualTo("a3");
                    assertThat(manager.getCacheNames()).contains("a.greetings", "b.greetings");
                });
    }
}

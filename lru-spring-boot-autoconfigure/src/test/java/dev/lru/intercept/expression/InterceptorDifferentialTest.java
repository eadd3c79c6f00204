package dev.lru.intercept.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.intercept.LruCacheInterceptor;
import dev.lru.intercept.expression.GeneratedServices.Operation;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.util.ReflectionUtils;

/** Makes the same calls through our interceptor and through Spring's own, and compares all that can be observed. */
class InterceptorDifferentialTest {

    private static final long SEED = Long.getLong("test.seed", 4);
    private static final int CALLS_PER_METHOD = 30;
    private static final int CAPACITY = 6;

    private static GeneratedServices services;
    private static URLClassLoader loader;

    @BeforeAll
    static void generate(@TempDir Path folder) throws IOException {
        services = new GeneratedServices(new Random(SEED));
        loader = services.compile(folder);
    }

    @AfterAll
    static void closeLoader() throws IOException {
        loader.close();
    }

    @ParameterizedTest(name = "class proxies: {0}")
    @ValueSource(booleans = {false, true})
    void sameKeysResultsExceptionsAndCounts(boolean classProxies) throws Exception {
        Random random = new Random(SEED + (classProxies ? 1 : 0));
        int hits = 0;
        int fastHits = 0;
        try (Side ours = new Side(classProxies, true);
                Side springs = new Side(classProxies, false)) {
            assertThat(ours.interceptor()).isInstanceOf(LruCacheInterceptor.class);
            assertThat(springs.interceptor()).isExactlyInstanceOf(CacheInterceptor.class);
            for (Operation operation : services.operations()) {
                List<Object[]> pool = Stream.generate(
                                () -> operation.signature().arguments(random))
                        .limit(8)
                        .toList();
                for (int i = 0; i < CALLS_PER_METHOD; i++) {
                    Object[] args = pool.get(random.nextInt(pool.size()));
                    int calls = ours.calls.get();
                    int lookups = ours.source.lookups;

                    String outcome = ours.call(operation, args);
                    assertThat(outcome + ours.state())
                            .as(() -> "%s on %s, seed %d".formatted(operation, Arrays.deepToString(args), SEED))
                            .isEqualTo(springs.call(operation, args) + springs.state());

                    if (ours.calls.get() == calls && outcome.startsWith("returned")) {
                        hits++;
                        fastHits += ours.source.lookups == lookups ? 1 : 0;
                    }
                }
            }
            assertThat(springs.source.lookups)
                    .as("Spring's path always asks the operation source")
                    .isGreaterThanOrEqualTo(services.operations().size() * CALLS_PER_METHOD);
        }
        assertThat(hits).isGreaterThan(services.operations().size() * CALLS_PER_METHOD / 3);
        assertThat((double) fastHits / hits)
                .as("share of hits that bypassed Spring's path")
                .isGreaterThan(0.66);
    }

    /** Reveals each call that goes down Spring's path, which starts by looking up the method's operations. */
    static final class CountingSource extends AnnotationCacheOperationSource {
        int lookups;

        @Override
        public Collection<CacheOperation> getCacheOperations(Method method, Class<?> targetClass) {
            lookups++;
            return super.getCacheOperations(method, targetClass);
        }
    }

    @EnableCaching
    static class InterfaceProxies {}

    @EnableCaching(proxyTargetClass = true)
    static class ClassProxies {}

    /** One application, with our interceptor or with Spring's over the same kind of cache. */
    private static final class Side implements AutoCloseable {
        final AtomicInteger calls = new AtomicInteger();
        final CountingSource source = new CountingSource();
        private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        private final Map<String, String> seen = new HashMap<>();

        Side(boolean classProxies, boolean ours) throws ClassNotFoundException {
            context.setClassLoader(loader);
            context.register(classProxies ? ClassProxies.class : InterfaceProxies.class);
            if (ours) {
                TestPropertyValues.of("lru.defaults.capacity=" + CAPACITY).applyTo(context);
                context.register(LruAutoConfiguration.class);
            } else {
                context.registerBean(
                        LruCacheManager.class, () -> new LruCacheManager((name, cache) -> cache.capacity(CAPACITY)));
            }
            context.registerBean("countingSource", CacheOperationSource.class, () -> source, bean -> {
                bean.setPrimary(true);
                bean.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
            });
            context.registerBean("keys", BeanKeys.class);
            context.registerBean(
                    "byMethodName", KeyGenerator.class, () -> (target, method, args) -> method.getName() + args.length);
            for (int i = 0; i < GeneratedServices.SERVICES; i++) {
                context.registerBean("service" + i, loader.loadClass("generated.Services$Service" + i), calls);
            }
            context.refresh();
            assertThat(AopUtils.isCglibProxy(context.getBean("service0"))).isEqualTo(classProxies);
        }

        Object interceptor() {
            return ((Advised) context.getBean("service0")).getAdvisors()[0].getAdvice();
        }

        String call(Operation operation, Object[] args) throws ReflectiveOperationException {
            Class<?> api = loader.loadClass("generated.Services$Api" + operation.service());
            Method method = ReflectionUtils.findMethod(api, operation.name(), (Class<?>[]) null);
            try {
                Object result = method.invoke(context.getBean("service" + operation.service()), args.clone());
                return "returned "
                        + Values.comparable(result instanceof CompletableFuture<?> future ? future.join() : result);
            } catch (InvocationTargetException e) {
                return "threw " + Values.comparable(e.getCause());
            } catch (CompletionException e) {
                // After a hit, Spring hands what the method throws to the future, still in its own wrapper.
                return e.getCause() instanceof CacheOperationInvoker.ThrowableWrapper wrapper
                        ? "threw " + Values.comparable(wrapper.getOriginal())
                        : "failed with " + Values.comparable(e.getCause());
            }
        }

        /** The count of real calls, and the keys, values and statistics of each cache that has changed. */
        String state() {
            StringBuilder state = new StringBuilder("\ncalls: " + calls);
            LruCacheManager manager = context.getBean(LruCacheManager.class);
            for (String name : new TreeSet<>(manager.getCacheNames())) {
                Lru<Object, Object> cache = manager.getCache(name).getNativeCache();
                String counts = cache.stats() + " size " + cache.size();
                if (!counts.equals(seen.put(name, counts))) {
                    state.append('\n').append(name).append(' ').append(counts);
                    for (Object key : cache.oldestFirst()) {
                        state.append("\n  ")
                                .append(Values.comparable(key))
                                .append(" = ")
                                .append(cache.peek(key));
                    }
                }
            }
            return state.toString();
        }

        @Override
        public void close() {
            context.close();
        }
    }

    static final class BeanKeys {
        public String apply(Object argument) {
            return "from a bean " + (argument == null);
        }
    }
}

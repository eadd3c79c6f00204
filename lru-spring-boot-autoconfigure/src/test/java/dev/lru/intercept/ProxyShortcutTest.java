package dev.lru.intercept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.autoconfigure.LruAutoConfiguration;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.AopInvocationException;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopContext;
import org.springframework.aop.target.HotSwappableTargetSource;
import org.springframework.aop.target.SingletonTargetSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.util.SerializationUtils;

/** A class proxy behaves as Spring's does, also when it is changed after its first calls. */
class ProxyShortcutTest {

    private final AnnotationConfigApplicationContext context =
            new AnnotationConfigApplicationContext(ClassProxies.class, LruAutoConfiguration.class, Shelf.class);
    private final Shelf shelf = context.getBean(Shelf.class);
    private final Advised proxy = (Advised) shelf;
    private final List<Object> advised = new ArrayList<>();
    private final MethodInterceptor noting = invocation -> {
        advised.add(invocation.getArguments()[0]);
        return invocation.proceed();
    };

    @EnableCaching(proxyTargetClass = true)
    static class ClassProxies {}

    @SuppressWarnings("serial")
    static class Shelf implements Serializable {
        private int loads;

        @Cacheable("loads")
        public int load(int id) {
            return ++loads;
        }

        public int loads() {
            return loads;
        }

        @Cacheable("selves")
        public Shelf self(int id) {
            return this;
        }

        @Cacheable("proxies")
        public Object currentProxy(int id) {
            return AopContext.currentProxy();
        }

        @Cacheable("stacks")
        public boolean cameThroughSpringsCallback(int id) {
            return isInSpringsCallback();
        }

        @CachePut("stacks")
        public boolean putThroughSpringsCallback(int id) {
            return isInSpringsCallback();
        }

        private static boolean isInSpringsCallback() {
            return StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().contains("CglibAopProxy")));
        }

        @Cacheable("failures")
        public int fail(int id) throws IOException {
            throw new IOException("no " + id);
        }
    }

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void isTakenOnlyWhileTheCacheIsTheOutermostAdvice() {
        assertThat(shelf.cameThroughSpringsCallback(1)).isFalse();
        assertThat(shelf.putThroughSpringsCallback(1)).isFalse();
        proxy.addAdvice(0, noting);
        assertThat(shelf.cameThroughSpringsCallback(2)).isTrue();
        assertThat(shelf.putThroughSpringsCallback(2)).isTrue();
        proxy.removeAdvice(noting);
        assertThat(shelf.cameThroughSpringsCallback(3)).isFalse();
    }

    @Test
    void adviceAddedOutsideSeesEveryHit() {
        shelf.load(1);
        proxy.addAdvice(0, noting);
        assertThat(List.of(shelf.load(1), shelf.load(1))).containsExactly(1, 1);
        assertThat(advised).containsExactly(1, 1);
    }

    @Test
    void adviceAddedInsideSeesOnlyTheMisses() {
        shelf.load(1);
        proxy.addAdvice(noting);
        assertThat(List.of(shelf.load(1), shelf.load(2), shelf.load(2))).containsExactly(1, 2, 2);
        assertThat(advised).containsExactly(2);
    }

    @Test
    void withoutItsCacheAdviceAProxyCachesNothing() {
        shelf.load(1);
        proxy.removeAdvisor(0);
        assertThat(shelf.load(1)).isEqualTo(2);
    }

    @Test
    void aNewTargetGetsTheMisses() {
        shelf.load(1);
        proxy.setTargetSource(new SingletonTargetSource(new Shelf()));
        assertThat(shelf.load(2)).isEqualTo(1);

        HotSwappableTargetSource swappable = new HotSwappableTargetSource(new Shelf());
        proxy.setTargetSource(swappable);
        shelf.load(3);
        swappable.swap(new Shelf());
        assertThat(shelf.load(4)).isEqualTo(1);
    }

    @Test
    void aProxyThatIsExposedLaterCanBeFound() {
        assertThatThrownBy(() -> shelf.currentProxy(1)).isInstanceOf(IllegalStateException.class);
        proxy.setExposeProxy(true);
        assertThat(shelf.currentProxy(1)).isSameAs(shelf);
    }

    @Test
    void theTargetNeverEscapesAsAResult() {
        assertThat(List.of(shelf.self(1), shelf.self(1))).allMatch(result -> result == shelf);
    }

    @Test
    void failuresAreSprings() {
        context.getBean(CacheManager.class).getCache("loads").put(1, null);
        assertThatThrownBy(() -> shelf.load(1)).isInstanceOf(AopInvocationException.class);
        assertThatThrownBy(() -> shelf.fail(1)).isInstanceOf(IOException.class).hasMessage("no 1");
    }

    @Test
    void aBeanCanStillBeSerialized() {
        context.getDefaultListableBeanFactory().setSerializationId("shelves");
        shelf.load(1);
        assertThat(SerializationUtils.clone(shelf).loads()).isEqualTo(1);
    }
}

package dev.lru.freshness.shop;

import java.util.stream.Stream;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Whether the cache advice runs around the transaction's, or within it. */
enum AdviceOrder {
    CACHE_OUTSIDE("cacheOutside", TransactionInterceptor.class),
    CACHE_INSIDE("cacheInside", CacheInterceptor.class);

    final String bean;
    private final Class<?> inner;

    AdviceOrder(String bean, Class<?> inner) {
        this.bean = bean;
        this.inner = inner;
    }

    /** An application has one order for all beans. Moving one proxy's advice spares the tests a second application. */
    void arrange(Advised proxy) {
        Advisor last = Stream.of(proxy.getAdvisors())
                .filter(advisor -> inner.isInstance(advisor.getAdvice()))
                .findFirst()
                .orElseThrow();
        proxy.removeAdvisor(last);
        proxy.addAdvisor(last);
    }
}

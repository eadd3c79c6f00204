package dev.lru.intercept.audit;

import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/**
 * What is known of a bean without creating it.
 *
 * @param type its class behind any proxy, or the type that its definition promises
 * @param exact whether the bean is of that very class, and not perhaps of a subclass
 * @param fromFactoryBean whether a {@code FactoryBean} makes it, as with Spring Data repositories
 * @param instance the singleton, if it exists already
 */
record ScannedBean(
        Class<?> type,
        boolean exact,
        boolean fromFactoryBean,
        @Nullable Object instance) {

    /** A mock, for one, has the annotations of its class but no caching. */
    boolean isKnownToHaveNoProxy() {
        return instance != null && !AopUtils.isAopProxy(instance);
    }
}

package dev.lru.audit;

import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;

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

    /** False if the bean's class may have annotations that its declared type lacks. */
    boolean showsAllAnnotations() {
        return exact || fromFactoryBean || Types.isFinal(type);
    }

    /** The singleton behind its proxies, if it exists already. */
    @Nullable
    Object target() {
        Object target = instance;
        while (target instanceof Advised) {
            target = AopProxyUtils.getSingletonTarget(target);
        }
        return type.isInstance(target) ? target : null;
    }
}

package dev.lru.intercept;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

/** What a method returns, or what one result is, as far as that changes how it is cached. */
enum Returns {
    VALUE,
    OPTIONAL,
    FUTURE,
    /** A publisher, or the result of a Kotlin suspending function. */
    REACTIVE,
    /** Something that can be read only once, and so is never stored. */
    READ_ONCE,

    /** Kotlin's {@code Result}, which is stored unless it is a failure. */
    KOTLIN_RESULT;

    static final boolean REACTOR = ClassUtils.isPresent("reactor.core.publisher.Mono", Returns.class.getClassLoader())
            && !SpringProperties.getFlag(CacheAspectSupport.IGNORE_REACTIVESTREAMS_PROPERTY_NAME);

    static Returns of(Method method) {
        Class<?> type = method.getReturnType();
        if (type == Optional.class) {
            return OPTIONAL;
        }
        if (type == Future.class || type == CompletionStage.class) {
            return FUTURE;
        }
        Returns declared = REACTOR && KotlinDetector.isSuspendingFunction(method) ? REACTIVE : ofResult(type);
        return declared == READ_ONCE || declared == KOTLIN_RESULT ? VALUE : declared;
    }

    static Returns ofResult(Class<?> type) {
        if (CompletableFuture.class.isAssignableFrom(type)) {
            return FUTURE;
        }
        if (REACTOR && ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null) {
            return REACTIVE;
        }
        if (KotlinResults.isResult(type)) {
            return KOTLIN_RESULT;
        }
        return ReadOnce.includes(type) || Future.class.isAssignableFrom(type) ? READ_ONCE : VALUE;
    }

    boolean isAsynchronous() {
        return this == FUTURE || this == REACTIVE;
    }

    /** A cached value as a blocking or future-returning method returns it. */
    @Nullable
    Object shape(@Nullable Object value) {
        if (this == OPTIONAL) {
            return value instanceof Optional ? value : Optional.ofNullable(value);
        }
        return this == FUTURE ? CompletableFuture.completedFuture(value) : value;
    }
}

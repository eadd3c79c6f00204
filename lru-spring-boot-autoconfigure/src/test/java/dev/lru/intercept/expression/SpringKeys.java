package dev.lru.intercept.expression;

import java.lang.reflect.Method;
import java.util.function.BiFunction;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.support.NoOpCacheManager;

/** Evaluates keys with the code of Spring's own interceptor. */
final class SpringKeys extends CacheInterceptor {

    SpringKeys() {
        setCacheManager(new NoOpCacheManager());
    }

    /** Returns the key for a call's arguments and result. An empty expression gives the default key. */
    BiFunction<Object[], Object, Object> keys(String expression, Object target, Method method) {
        CacheableOperation.Builder operation = new CacheableOperation.Builder();
        operation.setCacheName("any");
        operation.setKey(expression);
        CacheOperationMetadata metadata = getCacheOperationMetadata(operation.build(), method, target.getClass());
        return (args, result) -> new Call(metadata, args, target).key(result);
    }

    private final class Call extends CacheOperationContext {
        Call(CacheOperationMetadata metadata, Object[] args, Object target) {
            super(metadata, args, target);
        }

        Object key(Object result) {
            return generateKey(result);
        }
    }
}

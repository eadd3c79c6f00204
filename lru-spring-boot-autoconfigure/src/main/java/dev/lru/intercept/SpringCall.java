package dev.lru.intercept;

import dev.lru.cache.LruCache;
import dev.lru.cache.internal.Call;
import dev.lru.cache.internal.Handle.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/** A {@link Call} while Spring prepares its operations, which it does one by one and in order. */
final class SpringCall {

    private final Call call;
    private final List<Pin> pins;
    private int operation = -1;

    SpringCall(Call call, List<Pin> pins) {
        this.call = call;
        this.pins = pins;
    }

    /** Moves on to the next operation. */
    @Nullable
    Pin nextPin() {
        operation++;
        return pin();
    }

    @Nullable
    Pin pin() {
        return pins.isEmpty() ? null : pins.get(operation);
    }

    /** Other managers' caches are left as they are. */
    Collection<Cache> handles(CacheOperation operation, Collection<? extends Cache> caches) {
        List<Cache> handles = new ArrayList<>(caches.size());
        for (Cache cache : caches) {
            handles.add(cache instanceof LruCache ours ? call.handle(ours, roleOf(operation)) : cache);
        }
        return handles;
    }

    static Role roleOf(CacheOperation operation) {
        if (operation instanceof CacheableOperation) {
            return Role.FILL;
        }
        return operation instanceof CachePutOperation ? Role.PUT : Role.EVICT;
    }
}

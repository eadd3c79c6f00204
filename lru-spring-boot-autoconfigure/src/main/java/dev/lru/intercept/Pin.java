package dev.lru.intercept;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/**
 * What has been evaluated for one operation of one call, so that Spring does not evaluate it again, later or on another
 * thread. A null condition or key is still open.
 */
record Pin(
        Collection<? extends Cache> caches,
        @Nullable Boolean passing,
        @Nullable Object key) {}

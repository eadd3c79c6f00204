package dev.lru.audit;

import dev.lru.core.Lru;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.util.StringUtils;

/**
 * One operation of a method on one cache of ours.
 *
 * @param lru tells caches apart, as two managers may use one name
 * @param simpleKeys whether an operation without a key or a generator gets Spring's default key
 */
record CacheUse(CachedMethod cached, CacheOperation operation, String cacheName, Lru<?, ?> lru, boolean simpleKeys) {

    boolean hasDefaultKey() {
        return simpleKeys
                && CachedMethod.hasKey(operation)
                && !StringUtils.hasText(operation.getKey())
                && !StringUtils.hasText(operation.getKeyGenerator());
    }

    boolean hasKeyExpression() {
        return CachedMethod.hasKey(operation) && StringUtils.hasText(operation.getKey());
    }

    /** Unknown for a generated key, and for an evict of all entries. */
    KeyType key() {
        if (hasDefaultKey()) {
            return KeyType.byDefault(cached);
        }
        return hasKeyExpression() ? ExpressionTypes.of(cached, operation.getKey()) : KeyType.UNKNOWN;
    }

    static Map<Lru<?, ?>, List<CacheUse>> byCache(List<CacheUse> uses) {
        return uses.stream().collect(Collectors.groupingBy(CacheUse::lru));
    }
}

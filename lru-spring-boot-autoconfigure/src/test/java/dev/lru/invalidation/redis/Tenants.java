package dev.lru.invalidation.redis;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheResult;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

/** Cached methods that need no database. Each runs the body that the test passes in. */
class Tenants {

    @Cacheable(cacheNames = "tenants", key = "#tenant")
    @CacheTags("'tenant:' + #tenant")
    public String settings(int tenant, Supplier<String> body) {
        return body.get();
    }

    @EvictTags("'tenant:' + #tenant")
    public void evictTenant(int tenant) {}

    @Cacheable(cacheNames = "books", key = "#ids")
    public Map<Object, String> books(@EachKey List<?> ids, String title) {
        return ids.stream().collect(Collectors.toMap(id -> id, id -> title));
    }

    @CacheEvict("books")
    public void evictBooks(@EachKey List<?> ids) {}

    @Cacheable(cacheNames = "pages", key = "#key")
    public String page(Object key, Supplier<?> body) {
        return body.get().toString();
    }

    @CacheResult(cacheName = "standard")
    public String standard(@CacheKey int id, Supplier<String> body) {
        return body.get();
    }
}

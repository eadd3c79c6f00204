package dev.lru.parity;

import dev.lru.annotation.EachKey;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** Annotated methods whose bodies the caller supplies. */
class CachedCalls {

    static final String INNER = "inner";
    static final String OUTER = "outer";
    static final String UNRELATED = "unrelated";

    @Cacheable(cacheNames = INNER, key = "#key")
    public <T> T load(Object key, Supplier<T> body) {
        return body.get();
    }

    @Cacheable(cacheNames = INNER, key = "#key", sync = true)
    public <T> T loadSync(Object key, Supplier<T> body) {
        return body.get();
    }

    @Cacheable(cacheNames = INNER, key = "#keys")
    public Map<Integer, Object> loadAll(
            @EachKey List<Integer> keys, Function<List<Integer>, Map<Integer, Object>> body) {
        return body.apply(keys);
    }

    @CachePut(cacheNames = INNER, key = "#key")
    public <T> T put(Object key, Supplier<T> body) {
        return body.get();
    }

    @CacheEvict(cacheNames = INNER, key = "#key")
    public void evict(Object key, Runnable body) {
        body.run();
    }

    @CacheEvict(cacheNames = INNER, allEntries = true)
    public void clear() {}

    @Cacheable(cacheNames = OUTER, key = "#key")
    public <T> T loadOuter(Object key, Supplier<T> body) {
        return body.get();
    }

    @Cacheable(cacheNames = OUTER, key = "#key", sync = true)
    public <T> T loadOuterSync(Object key, Supplier<T> body) {
        return body.get();
    }

    @Cacheable(cacheNames = OUTER, key = "#keys")
    public Map<Integer, Object> loadAllOuter(
            @EachKey List<Integer> keys, Function<List<Integer>, Map<Integer, Object>> body) {
        return body.apply(keys);
    }

    @CachePut(cacheNames = OUTER, key = "#key")
    public <T> T putOuter(Object key, Supplier<T> body) {
        return body.get();
    }

    @Cacheable(cacheNames = UNRELATED, key = "#key")
    public <T> T loadUnrelated(Object key, Supplier<T> body) {
        return body.get();
    }
}

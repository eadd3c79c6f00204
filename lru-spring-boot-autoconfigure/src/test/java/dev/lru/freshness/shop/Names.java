package dev.lru.freshness.shop;

import java.util.concurrent.Callable;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** Cached methods over the name of a product. Each runs the body that it is given. */
@CacheConfig(cacheNames = Shop.NAMES)
class Names {

    @Cacheable(key = "#id")
    public String find(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id", sync = true)
    public String findSync(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id", cacheResolver = "decorated")
    public String findDecorated(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id", cacheResolver = "deferring")
    public String findDeferring(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id")
    public String put(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id", cacheResolver = "decorated")
    public String putDecorated(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id")
    public String evict(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id", cacheResolver = "deferring")
    public String evictDeferring(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id", beforeInvocation = true)
    public String evictEarly(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(allEntries = true, beforeInvocation = true)
    public String clearEarly(int id, Callable<String> body) throws Exception {
        return body.call();
    }
}

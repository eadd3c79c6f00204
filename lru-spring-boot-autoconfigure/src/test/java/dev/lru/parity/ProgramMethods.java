package dev.lru.parity;

import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** The annotated methods of generated programs. */
@CacheConfig(cacheNames = ProgramMethods.ROWS)
class ProgramMethods {

    /** Holds each row's version. */
    static final String ROWS = "rows";

    /** Holds the same versions, loaded through {@link #ROWS}. */
    static final String DERIVED = "derived";

    /** Holds puts whose method read {@link #ROWS}. */
    static final String CARTS = "carts";

    /** No annotation names this cache. */
    static final String PLAIN = "codes";

    @Cacheable(key = "#key", condition = "#wanted", unless = "#unwanted")
    public Integer load(int key, boolean wanted, boolean unwanted, Supplier<Integer> body) {
        return body.get();
    }

    @Cacheable(key = "#key", condition = "#wanted", sync = true)
    public Integer loadSync(int key, boolean wanted, Supplier<Integer> body) {
        return body.get();
    }

    @Cacheable(cacheNames = DERIVED, key = "#key")
    public Integer loadDerived(int key, Supplier<Integer> body) {
        return body.get();
    }

    @Cacheable(cacheNames = DERIVED, key = "#key", sync = true)
    public Integer loadDerivedSync(int key, Supplier<Integer> body) {
        return body.get();
    }

    @CachePut(cacheNames = CARTS, key = "#thread")
    public Integer putDerived(int thread, Supplier<Integer> body) {
        return body.get();
    }

    @CachePut(key = "#key")
    public Integer put(int key, Supplier<Integer> body) {
        return body.get();
    }

    @CacheEvict(key = "#key")
    public Integer evict(int key, Supplier<Integer> body) {
        return body.get();
    }

    @CacheEvict(key = "#key", beforeInvocation = true)
    public Integer evictEarly(int key, Supplier<Integer> body) {
        return body.get();
    }

    @CacheEvict(allEntries = true)
    public Integer clear(Supplier<Integer> body) {
        return body.get();
    }

    @CacheEvict(allEntries = true, beforeInvocation = true)
    public Integer clearEarly(Supplier<Integer> body) {
        return body.get();
    }
}

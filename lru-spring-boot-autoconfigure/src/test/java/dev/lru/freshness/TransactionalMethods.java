package dev.lru.freshness;

import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Methods that are both cached and transactional. Each runs the body that the test passes in. */
@CacheConfig(cacheNames = App.CACHE)
@Transactional
class TransactionalMethods {

    @Cacheable(key = "#p0")
    public String find(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#p0", sync = true)
    public String findSync(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Transactional(readOnly = true)
    @Cacheable(key = "#p0")
    public String findReadOnly(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Transactional(propagation = Propagation.NESTED)
    @Cacheable(key = "#p0")
    public String findNested(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#p0")
    public String put(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#result.length()")
    public String putByResult(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CachePut(key = "#p0")
    public String putApart(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#p0")
    public String evict(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#p0", condition = "#p0 != 1")
    public String evictUnlessFirst(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    public String evictEarly(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CacheEvict(key = "#p0")
    public String evictApart(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    @CacheEvict(key = "#p0")
    public String evictUnsupported(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(allEntries = true)
    public String clear(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(allEntries = true, beforeInvocation = true)
    public String clearEarly(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CacheEvict(allEntries = true)
    public String clearApart(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#p0")
    public Mono<String> findMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0", sync = true)
    public Mono<String> findSyncMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0")
    public Flux<String> findFlux(Object id, Supplier<Flux<String>> body) {
        return body.get();
    }

    @CachePut(key = "#p0")
    public Mono<String> putMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @CacheEvict(key = "#p0")
    public Mono<String> evictMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    public Mono<String> evictEarlyMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CacheEvict(key = "#p0")
    public Mono<String> evictApartMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }
}

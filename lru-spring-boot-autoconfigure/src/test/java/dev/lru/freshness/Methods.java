package dev.lru.freshness;

import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cached methods of every shape. Each runs the body that the test passes in. */
@CacheConfig(cacheNames = App.CACHE)
class Methods {

    @Cacheable(key = "#p0")
    public String plain(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#p0", sync = true)
    public String sync(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#p0")
    public Optional<String> optional(Object id, Callable<String> body) throws Exception {
        return Optional.ofNullable(body.call());
    }

    @Cacheable(key = "#p0", sync = true)
    public Optional<String> syncOptional(Object id, Callable<String> body) throws Exception {
        return Optional.ofNullable(body.call());
    }

    @Cacheable(key = "#p0")
    public CompletableFuture<String> future(Object id, Supplier<CompletableFuture<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0", sync = true)
    public CompletableFuture<String> syncFuture(Object id, Supplier<CompletableFuture<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0")
    public Mono<String> mono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0", sync = true)
    public Mono<String> syncMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0")
    public Flux<String> flux(Object id, Supplier<Flux<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0", sync = true)
    public Flux<String> syncFlux(Object id, Supplier<Flux<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0", condition = "#p0 != 0", unless = "#result == 'vetoed'")
    public String picky(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#p0", unless = "#result == 'vetoed'")
    public Mono<String> pickyMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Cacheable(key = "#p0", unless = "#root.caches[0].get('other') != null")
    public String lookingAside(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    @Cacheable(key = "#p0")
    public String reload(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    @Cacheable(key = "#p0")
    public CompletableFuture<String> reloadFuture(Object id, Supplier<CompletableFuture<String>> body) {
        return body.get();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    @CachePut(key = "#p0")
    public String replace(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#p0")
    public String put(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#p0")
    public CompletableFuture<String> putFuture(Object id, Supplier<CompletableFuture<String>> body) {
        return body.get();
    }

    @CachePut(key = "#p0")
    public Mono<String> putMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @CachePut(key = "#p0")
    public Flux<String> putFlux(Object id, Supplier<Flux<String>> body) {
        return body.get();
    }

    @CacheEvict(key = "#p0")
    public String evict(Object id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#p0")
    public CompletableFuture<String> evictFuture(Object id, Supplier<CompletableFuture<String>> body) {
        return body.get();
    }

    @CacheEvict(key = "#p0")
    public Mono<String> evictMono(Object id, Supplier<Mono<String>> body) {
        return body.get();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    public String evictEarly(Object id, Callable<String> body) throws Exception {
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
}

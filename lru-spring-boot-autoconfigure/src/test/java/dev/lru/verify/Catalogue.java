package dev.lru.verify;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cached methods of every form. Each runs the body that it is given. */
@CacheConfig(cacheNames = "items")
class Catalogue {

    @Cacheable(key = "#id")
    public Object find(int id, Callable<?> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id", sync = true)
    public Object findSync(int id, Callable<?> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id", cacheResolver = "decorated")
    public Object findDecorated(int id, Callable<?> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id")
    public Optional<Object> optional(int id, Callable<?> body) throws Exception {
        return Optional.ofNullable(body.call());
    }

    @Cacheable(key = "#id")
    public CompletableFuture<Object> future(int id, Supplier<CompletableFuture<Object>> body) {
        return body.get();
    }

    @Cacheable(key = "#id")
    public Mono<Object> mono(int id, Supplier<Mono<Object>> body) {
        return body.get();
    }

    @Cacheable(key = "#id", sync = true)
    public Mono<Object> syncMono(int id, Supplier<Mono<Object>> body) {
        return body.get();
    }

    @Cacheable(key = "#id")
    public Flux<Object> flux(int id, Supplier<Flux<Object>> body) {
        return body.get();
    }

    @Cacheable(key = "#ids")
    public Map<Integer, Object> many(
            @EachKey Collection<Integer> ids, Function<Collection<Integer>, Map<Integer, Object>> body) {
        return body.apply(ids);
    }

    @Cacheable(key = "#ids")
    public Mono<Map<Integer, Object>> manyLater(@EachKey List<Integer> ids, Supplier<Mono<Map<Integer, Object>>> body) {
        return body.get();
    }

    @Cacheable(key = "#id")
    public Object translated(int id, String language, Function<String, Object> body) {
        return body.apply(language);
    }

    @Cacheable(cacheNames = "pages", key = "#id")
    @CacheTags("'page'")
    public Object page(int id, Callable<?> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id")
    @CacheEvict(cacheNames = "pages", key = "#id")
    public Object findAndEvict(int id, Callable<?> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id")
    public Object put(int id, Object value) {
        return value;
    }

    @CacheEvict(key = "#id")
    public Object evict(int id, Callable<?> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id")
    public Mono<Object> evictLater(int id, Mono<Object> body) {
        return body;
    }

    @EvictTags("'page'")
    public Object evictPages(Callable<?> body) throws Exception {
        return body.call();
    }
}

package dev.lru.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.annotation.AliasFor;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cached methods for one key. Each runs the body that the test passes in. */
interface Prices {

    class Bean implements Prices {}

    /** A key, with the tags and the lifetime of its entry. */
    record Ask(Object key, List<?> tags, Object lifetime) {

        static Ask of(Object key, Object... tags) {
            return new Ask(key, List.of(tags), null);
        }

        Ask livingFor(Object time) {
            return new Ask(key, tags, time);
        }
    }

    record Token(String owner, Duration expiresIn) {}

    /** An entry also has the tag {@code is:} and its value. */
    @Retention(RetentionPolicy.RUNTIME)
    @Cacheable(cacheNames = "prices", key = "#p0.key")
    @CacheTags({"#p0.tags", "'is:' + #result"})
    @CacheLifetime("#p0.lifetime")
    @interface Price {
        @AliasFor(annotation = Cacheable.class)
        boolean sync() default false;

        @AliasFor(annotation = Cacheable.class)
        String unless() default "'vetoed' == '' + #result";
    }

    @Price
    default String plain(Ask ask, Supplier<Mono<String>> body) {
        return body.get().block();
    }

    @Price(sync = true, unless = "")
    default String sync(Ask ask, Supplier<Mono<String>> body) {
        return body.get().block();
    }

    @Price
    default Optional<String> optional(Ask ask, Supplier<Mono<String>> body) {
        return body.get().blockOptional();
    }

    @Price
    default CompletableFuture<String> future(Ask ask, Supplier<Mono<String>> body) {
        return body.get().toFuture();
    }

    @Price(sync = true, unless = "")
    default CompletableFuture<String> syncFuture(Ask ask, Supplier<Mono<String>> body) {
        return body.get().toFuture();
    }

    @Price
    default Mono<String> mono(Ask ask, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Price(sync = true, unless = "")
    default Mono<String> syncMono(Ask ask, Supplier<Mono<String>> body) {
        return body.get();
    }

    @Price
    default Flux<String> flux(Ask ask, Supplier<Flux<String>> body) {
        return body.get();
    }

    @Price(sync = true, unless = "")
    default Flux<String> syncFlux(Ask ask, Supplier<Flux<String>> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "prices", key = "#p0")
    default String price(Object id, Supplier<String> body) {
        return body.get();
    }

    @CachePut(cacheNames = "prices", key = "#p0.key")
    @CacheTags("#p0.tags")
    @CacheLifetime("#p0.lifetime")
    default String put(Ask ask, Supplier<String> body) {
        return body.get();
    }

    @CacheEvict("prices")
    default void evict(Object id) {}

    @CacheEvict("prices")
    default Mono<Void> evictLater(Object id) {
        return Mono.empty();
    }

    @CacheEvict(cacheNames = "prices", beforeInvocation = true)
    default Mono<Void> evictAtTheCall(Object id) {
        return Mono.empty();
    }

    @CacheEvict(cacheNames = "prices", allEntries = true)
    default void clear() {}

    @Cacheable(cacheNames = "labels", key = "#p0")
    default String label(Object id, Supplier<String> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "labels", key = "#p0")
    default Mono<String> labelLater(Object id, Mono<String> body) {
        return body;
    }

    @CacheEvict({"labels", "prices"})
    default void evictBoth(Object id) {}

    @Cacheable(cacheNames = "pages", key = "#p0")
    default String page(Object id, Supplier<String> body) {
        return body.get();
    }

    @Cacheable("grids")
    default String grid(int[][] cells, String name) {
        return name;
    }

    @CacheEvict("grids")
    default void evictGrid(int[][] cells, String name) {}

    @EvictTags("#p0")
    default void evictTags(Object tags, Runnable body) {
        body.run();
    }

    @EvictTags(value = "#p0", beforeInvocation = true)
    default void evictTagsEarly(Object tags, Runnable body) {
        body.run();
    }

    @EvictTags("#p0")
    default Mono<Void> evictTagsLater(Object tags, Mono<Void> body) {
        return body;
    }

    @EvictTags("'owner:' + #result.owner")
    default CompletableFuture<Token> revoke(CompletableFuture<Token> body) {
        return body;
    }

    @EvictTags(value = "#p0", condition = "#result")
    @CacheEvict(cacheNames = "pages", key = "#p0")
    default boolean evictTagsIf(Object tags, boolean changed) {
        return changed;
    }

    @Cacheable(cacheNames = "tokens", key = "#p0")
    @CacheTags("'owner:' + #result.owner")
    default Token tagged(String id, Token token) {
        return token;
    }

    @Cacheable(cacheNames = "tokens", key = "#p0")
    @CacheLifetime("#result.expiresIn")
    default Token expiring(String id, Token token) {
        return token;
    }

    @Cacheable("tokens")
    @CacheLifetime("5m")
    default String fixed(String id) {
        return id;
    }

    @Cacheable("tokens")
    @CacheLifetime("${tokens.lifetime:1s}")
    default String configured(String id) {
        return id;
    }
}

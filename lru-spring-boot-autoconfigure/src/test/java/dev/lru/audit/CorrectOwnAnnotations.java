package dev.lru.audit;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import dev.lru.audit.CorrectCode.Book;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The part of {@link CorrectCode} that uses this library's own annotations. */
class CorrectOwnAnnotations {

    record Token(Duration expiresIn, Instant expiresAt) {}

    @Retention(RetentionPolicy.RUNTIME)
    @Cacheable("short")
    @CacheLifetime("PT30S")
    @interface CachedBriefly {}

    @Cacheable("volumes")
    @CacheTags({"'book:' + #id", "'books'", "#result?.title"})
    public Book book(long id) {
        return null;
    }

    @Cacheable("volumes")
    @CacheTags("'book:' + #ids + #result.title")
    public Map<Long, Book> books(@EachKey Collection<Long> ids) {
        return null;
    }

    @Cacheable("volumes")
    public CompletableFuture<List<Book>> listed(@EachKey("id") Iterable<Long> ids) {
        return null;
    }

    @Cacheable("volumes")
    public Flux<Book> streamed(@EachKey("id()") Set<Long> ids) {
        return null;
    }

    @Cacheable("volumes")
    public Mono<Map<Long, Optional<Book>>> present(@EachKey List<Long> ids) {
        return null;
    }

    @CachePut(cacheNames = "volumes", key = "#books.id")
    public Map<Book, Book> saveAll(@EachKey List<Book> books) {
        return null;
    }

    @CacheEvict("volumes")
    public void removeAll(@EachKey List<Long> ids) {}

    @EvictTags(value = "'book:' + #id", condition = "#result")
    public boolean rename(long id) {
        removeAll(List.of(id));
        return true;
    }

    @EvictTags(value = "#idd", condition = "false")
    public void switchedOff(long id) {}

    @Cacheable("tokens")
    @CacheLifetime("#result.expiresIn")
    public Token relative(String user) {
        return null;
    }

    @CachePut("tokens")
    @CacheLifetime("#result.expiresAt()")
    public Token absolute(String user) {
        return null;
    }

    @Cacheable("configured")
    @CacheLifetime("${tokens.lifetime:5m}")
    public Token configured() {
        return null;
    }

    @CachedBriefly
    public Token composed() {
        return null;
    }
}

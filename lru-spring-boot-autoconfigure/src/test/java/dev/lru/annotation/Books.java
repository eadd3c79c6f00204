package dev.lru.annotation;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.StreamSupport;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cached methods for many keys. Each runs the query that the test passes in. */
@CacheConfig(cacheNames = "books")
interface Books {

    class Bean implements Books {}

    record Book(Long id, String title) {

        public Duration lifetime() {
            return Duration.ofMinutes(id);
        }
    }

    interface Query extends Function<Collection<Long>, Mono<List<Book>>> {}

    @Cacheable(key = "#p0")
    default Optional<Book> book(long id, Supplier<Book> body) {
        return Optional.ofNullable(body.get());
    }

    @CacheEvict
    default void evict(long id) {}

    @Cacheable(key = "#p0")
    default Map<Long, Book> map(@EachKey Collection<Long> ids, Query query) {
        return query.apply(ids).map(BulkForm::byId).block();
    }

    @Cacheable(key = "#p0")
    default List<Book> list(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids).block();
    }

    @Cacheable(key = "#p0", sync = true)
    default Iterable<Book> sync(@EachKey("id") Iterable<Long> ids, Query query) {
        return query.apply(StreamSupport.stream(ids.spliterator(), false).toList())
                .block();
    }

    @Cacheable(key = "#p0")
    default CompletableFuture<Map<Long, Book>> future(@EachKey List<Long> ids, Query query) {
        return query.apply(ids).map(BulkForm::byId).toFuture();
    }

    @Cacheable(key = "#p0")
    default Mono<List<Book>> mono(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids);
    }

    @Cacheable(key = "#p0")
    default Flux<Book> flux(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids).flatMapIterable(rows -> rows);
    }

    @Cacheable(key = "#p0")
    default Set<Book> set(@EachKey("id") SortedSet<Long> ids, Query query) {
        return Set.copyOf(query.apply(ids).block());
    }

    @Cacheable(key = "#p0")
    default <V> Map<Long, V> anyMap(@EachKey List<Long> ids, Function<List<Long>, Map<Long, V>> query) {
        return query.apply(ids);
    }

    @Cacheable(key = "#p0")
    default Map<Long, Optional<Book>> optionals(
            @EachKey List<Long> ids, Function<List<Long>, Map<Long, Optional<Book>>> query) {
        return query.apply(ids);
    }

    @Cacheable(key = "#p0")
    default CompletableFuture<Map<Long, Book>> noFuture(@EachKey List<Long> ids) {
        return null;
    }

    @Cacheable(cacheNames = "titles", key = "#p0")
    default List<Book> byTitle(@EachKey("title") List<String> titles, Function<List<String>, List<Book>> query) {
        return query.apply(titles);
    }

    @Cacheable(key = "#p0", condition = "#p0 != 2", unless = "#result?.title == 'draft'")
    default List<Book> picky(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids).block();
    }

    @Cacheable(key = "#p0")
    @CacheTags({"'book:' + #p0", "'title:' + #result?.title"})
    @CacheLifetime("#result?.lifetime()")
    default List<Book> tagged(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids).block();
    }

    @Cacheable("translations")
    default Book translated(String language, long id) {
        return new Book(id, "one in " + language);
    }

    @Cacheable("translations")
    default List<Book> translated(String language, @EachKey("id") List<Long> ids) {
        return ids.stream().map(id -> new Book(id, "many in " + language)).toList();
    }

    @CachePut(key = "#p0")
    default List<Book> reload(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids).block();
    }

    @CachePut(key = "#p0")
    default Flux<Book> reloadLater(@EachKey("id") List<Long> ids, Query query) {
        return query.apply(ids).flatMapIterable(rows -> rows);
    }

    @CachePut(key = "#result.id")
    @CacheTags("#result.title.substring(1)")
    default List<Book> saveAll(@EachKey List<Book> books, UnaryOperator<List<Book>> save) {
        return save.apply(books);
    }

    @CacheEvict(key = "#p0", condition = "#result > 0")
    default int deleteAll(@EachKey Collection<Long> ids, IntSupplier delete) {
        return delete.getAsInt();
    }

    @CacheEvict(key = "#p0.id")
    default Mono<Void> deleteLater(@EachKey List<Book> books) {
        return Mono.empty();
    }

    @CacheEvict(key = "#p0", beforeInvocation = true)
    default void deleteEarly(@EachKey List<Long> ids, Runnable delete) {
        delete.run();
    }

    @Caching(evict = {@CacheEvict(key = "#p1"), @CacheEvict(cacheNames = "pages", key = "#p0")})
    @EvictTags({"'book:' + #p1", "'shelves'"})
    default void restock(String shelf, @EachKey List<Long> ids) {}
}

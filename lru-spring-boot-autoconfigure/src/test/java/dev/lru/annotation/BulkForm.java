package dev.lru.annotation;

import static dev.lru.freshness.Work.PATIENCE;

import dev.lru.annotation.Books.Book;
import dev.lru.annotation.Books.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The return types of a method for many keys, behind one signature. */
enum BulkForm {
    MAP,
    LIST,
    SYNC,
    FUTURE,
    MONO,
    FLUX;

    static Map<Long, Book> byId(List<Book> books) {
        Map<Long, Book> map = new HashMap<>();
        books.forEach(book -> map.put(book.id(), book));
        return map;
    }

    /** Calls the method at once, on this thread. */
    Mono<List<Book>> call(Books books, List<Long> ids, Query query) {
        return switch (this) {
            case MAP -> Mono.just(List.copyOf(books.map(ids, query).values()));
            case LIST -> Mono.just(books.list(ids, query));
            case SYNC -> Flux.fromIterable(books.sync(ids, query)).collectList();
            case FUTURE -> Mono.fromFuture(books.future(ids, query)).map(map -> List.copyOf(map.values()));
            case MONO -> books.mono(ids, query);
            case FLUX -> books.flux(ids, query).collectList();
        };
    }

    List<Book> get(Books books, Query query, Long... ids) {
        return call(books, List.of(ids), query).block(PATIENCE);
    }
}

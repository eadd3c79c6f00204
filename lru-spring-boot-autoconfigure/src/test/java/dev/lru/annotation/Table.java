package dev.lru.annotation;

import dev.lru.annotation.Books.Book;
import dev.lru.annotation.Books.Query;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Answers as {@code where id in (...)} does: each row once, in an order of its own. Only positive ids have a row. */
final class Table implements Query {

    /** The ids of each query that has run. */
    final List<List<Long>> queries = new CopyOnWriteArrayList<>();

    private final String title;

    Table(String title) {
        this.title = title;
    }

    static List<Book> books(String title, Long... ids) {
        return Stream.of(ids).map(id -> new Book(id, title)).toList();
    }

    @Override
    public Mono<List<Book>> apply(Collection<Long> ids) {
        return Mono.fromSupplier(() -> {
            queries.add(List.copyOf(ids));
            return books(
                    title,
                    ids.stream()
                            .filter(id -> id > 0)
                            .distinct()
                            .sorted(Comparator.reverseOrder())
                            .toArray(Long[]::new));
        });
    }

    Query after(Pause pause) {
        return ids -> pause.then(apply(ids));
    }
}

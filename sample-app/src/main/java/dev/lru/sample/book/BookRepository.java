package dev.lru.sample.book;

import java.util.List;
import java.util.stream.LongStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The catalogue's SQL. */
@Repository
class BookRepository {

    static final String PAGE_QUERY = "SELECT id, title, subject, published FROM book WHERE id IN (:ids) ORDER BY id";

    private static final ThreadLocal<PageQuery> lastQuery = ThreadLocal.withInitial(() -> new PageQuery(0, List.of()));

    private final JdbcClient jdbc;

    BookRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    static PageQuery lastPageQueryOnThisThread() {
        return lastQuery.get();
    }

    int count() {
        return jdbc.sql("SELECT COUNT(*) FROM book").query(Integer.class).single();
    }

    /**
     * Names the page's rows by primary key, so that a write to one row evicts only that row's page. With {@code LIMIT}
     * and {@code OFFSET} the cache would be right too, but every write would evict every page.
     */
    List<Book> findPage(int page, int size) {
        long first = (long) page * size + 1;
        List<Long> ids = LongStream.range(first, first + size).boxed().toList();
        List<Book> books = List.copyOf(
                jdbc.sql(PAGE_QUERY).param("ids", ids).query(Book.class).list());
        lastQuery.set(new PageQuery(lastQuery.get().number() + 1, books));
        return books;
    }

    /** Returns whether the book exists. */
    boolean updateTitle(long id, String title) {
        return jdbc.sql("UPDATE book SET title = ? WHERE id = ?")
                        .params(title, id)
                        .update()
                > 0;
    }

    /** @param number counts the thread's page queries */
    record PageQuery(long number, List<Book> books) {}
}

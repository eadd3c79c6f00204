package dev.lru.sample.book;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The catalogue's SQL. */
@Repository
class BookRepository {

    static final String PAGE_QUERY = "SELECT id, title, subject, published FROM book ORDER BY id LIMIT ? OFFSET ?";

    private static final ThreadLocal<Long> pageQueries = ThreadLocal.withInitial(() -> 0L);

    private final JdbcClient jdbc;

    BookRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    static long pageQueriesOnThisThread() {
        return pageQueries.get();
    }

    int count() {
        return jdbc.sql("SELECT COUNT(*) FROM book").query(Integer.class).single();
    }

    List<Book> findPage(int page, int size) {
        pageQueries.set(pageQueries.get() + 1);
        return jdbc.sql(PAGE_QUERY).params(size, page * size).query(Book.class).list();
    }

    /** Returns whether the book exists. */
    boolean updateTitle(long id, String title) {
        return jdbc.sql("UPDATE book SET title = ? WHERE id = ?")
                        .params(title, id)
                        .update()
                > 0;
    }
}

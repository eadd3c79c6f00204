package dev.lru.sample.book;

import org.springframework.jdbc.core.simple.JdbcClient;

/** Counts the page queries that H2 itself has run since this was made. */
final class PageQueries {

    private final JdbcClient jdbc;
    private final int before;

    PageQueries(JdbcClient jdbc) {
        this.jdbc = jdbc;
        jdbc.sql("SET QUERY_STATISTICS TRUE").update();
        this.before = total();
    }

    int count() {
        return total() - before;
    }

    private int total() {
        // RAND() stops H2 from reusing this query's last result.
        return jdbc.sql("SELECT execution_count FROM information_schema.query_statistics"
                        + " WHERE sql_statement LIKE ? AND RAND() >= 0")
                .param(BookRepository.PAGE_QUERY.replace(":ids", "%"))
                .query(Integer.class)
                .optional()
                .orElse(0);
    }
}

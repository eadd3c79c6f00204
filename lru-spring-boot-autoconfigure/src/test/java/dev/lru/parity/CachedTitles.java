package dev.lru.parity;

import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** A table of titles, read and written through an application's cached methods. Every title starts as "old". */
record CachedTitles(CachedCalls calls, JdbcTemplate sql) {

    static final int ROWS = 20;

    static void createTable(JdbcTemplate sql) {
        sql.execute("create table book (id int primary key, title varchar(20))");
        IntStream.rangeClosed(1, ROWS).forEach(id -> sql.update("insert into book values (?, 'old')", id));
    }

    String row(int id) {
        return sql.queryForObject("select title from book where id = ?", String.class, id);
    }

    String update(int id, String title) {
        sql.update("update book set title = ? where id = ?", title, id);
        return title;
    }

    String cached(int id) {
        return calls.load(id, () -> row(id));
    }

    String updateAndPut(int id, String title) {
        return calls.put(id, () -> update(id, title));
    }

    String updateAndEvict(int id, String title) {
        calls.evict(id, () -> update(id, title));
        return title;
    }
}

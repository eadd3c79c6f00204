package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import javax.sql.DataSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/** The product table over JDBC, in the caller's transaction on one data source. */
record Rows(JdbcTemplate jdbc) {

    Rows(DataSource source) {
        this(new JdbcTemplate(source));
    }

    String name(int id) {
        return jdbc.queryForObject("select name from product where id = ?", String.class, id);
    }

    String rename(int id, String name) {
        jdbc.update("update product set name = ? where id = ?", name, id);
        return name;
    }

    /** After this, PostgreSQL answers the commit with a rollback, and nobody throws. */
    void catchDuplicateKey() {
        assertThatThrownBy(() -> jdbc.update("insert into product values (0, 'first'), (0, 'second')"))
                .isInstanceOf(DuplicateKeyException.class);
    }
}

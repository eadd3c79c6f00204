package dev.lru.invalidation.redis;

import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** A cached table whose rows only count upwards, so that a value tells how stale it is. */
class Stock {

    static final int ROWS = 300;

    @EnableTransactionManagement
    static class Beans {

        @Bean
        DataSource dataSource(@Value("${stock.database}") String name) {
            return new DriverManagerDataSource("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=30000");
        }

        @Bean
        DataSourceTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }

        @Bean
        Stock stock(DataSource dataSource) {
            return new Stock(new JdbcTemplate(dataSource));
        }
    }

    private final JdbcTemplate jdbc;

    Stock(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("create table if not exists stock (id int primary key, version int)"
                + " as select x - 1, 0 from system_range(1, " + ROWS + ")");
    }

    @Cacheable("books")
    public int version(int id) {
        return storedVersion(id);
    }

    public int storedVersion(int id) {
        return jdbc.queryForObject("select version from stock where id = ?", Integer.class, id);
    }

    /** Returns the row's new version. */
    @Transactional
    @CacheEvict("books")
    public int update(int id) {
        jdbc.update("update stock set version = version + 1 where id = ?", id);
        return storedVersion(id);
    }
}

package dev.lru.parity;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** A Hikari pool that counts the connections that are taken from it. */
final class CountingPool extends DelegatingDataSource implements AutoCloseable {

    private final HikariDataSource pool = new HikariDataSource();
    private final AtomicInteger taken = new AtomicInteger();

    CountingPool(String url, int size, boolean autoCommit) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        pool.setAutoCommit(autoCommit);
        setTargetDataSource(pool);
    }

    static CountingPool onH2(int size) {
        return new CountingPool("jdbc:h2:mem:" + UUID.randomUUID(), size, true);
    }

    @Override
    public Connection getConnection() throws SQLException {
        taken.incrementAndGet();
        return super.getConnection();
    }

    int taken() {
        return taken.get();
    }

    int inUse() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }

    @Override
    public void close() {
        pool.close();
    }
}

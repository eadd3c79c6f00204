package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

class FitsInTest {

    private static final String URL = "${spring.datasource.url}";
    private static final String ONE = "select n from stock where id = 1";
    private static final String TWO = "select n from stock where id = 2";
    private static final String[] SCHEMA = {
        "create table stock (id int primary key, n int)", "insert into stock values (1, 0), (2, 0)"
    };

    static class LazyOverAPool {
        @Bean
        HikariDataSource pool(@Value(URL) String url) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            return pool;
        }

        @Bean
        @Primary
        DataSource lazy(HikariDataSource pool) {
            return new LazyConnectionDataSourceProxy(pool);
        }
    }

    static class Routing {
        @Bean
        AbstractRoutingDataSource routing(@Value(URL) String url) {
            AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return "only";
                }
            };
            routing.setTargetDataSources(Map.of("only", new DriverManagerDataSource(url)));
            return routing;
        }
    }

    static class TransactionAware {
        @Bean
        DataSource aware(@Value(URL) String url) {
            return new TransactionAwareDataSourceProxy(new DriverManagerDataSource(url));
        }
    }

    static class Single {
        @Bean
        DataSource single(@Value(URL) String url) {
            return new SingleConnectionDataSource(url, false);
        }
    }

    static class FinalClass {
        @Bean
        DataSource plain(@Value(URL) String url) {
            JdbcDataSource plain = new JdbcDataSource();
            plain.setURL(url);
            return plain;
        }
    }

    /** As under JTA with MariaDB's driver: a connection reports auto-commit, and is closed before the commit. */
    static class Enlisting {
        private final DriverManagerDataSource database = new DriverManagerDataSource();

        @Bean
        DataSourceTransactionManager transactionManager() {
            return new DataSourceTransactionManager(database);
        }

        @Bean
        DataSource enlisting(@Value(URL) String url) {
            database.setUrl(url);
            return new DelegatingDataSource(new TransactionAwareDataSourceProxy(database)) {
                @Override
                public Connection getConnection() throws SQLException {
                    Connection handle = super.getConnection();
                    return (Connection) Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {Connection.class},
                            (self, method, arguments) ->
                                    method.getName().equals("getAutoCommit") ? true : method.invoke(handle, arguments));
                }
            };
        }
    }

    /** A proxy of another library, before a database whose catalogue is not read. */
    static class OtherProduct {
        @Bean
        DataSource other(@Value(URL) String url) {
            return disguise(DataSource.class, new DriverManagerDataSource(url));
        }

        private static <T> T disguise(Class<T> type, Object target) {
            return type.cast(Proxy.newProxyInstance(
                    FitsInTest.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                        Class<?> returned = method.getReturnType();
                        Object result = method.getName().equals("getDatabaseProductName")
                                ? "Other"
                                : method.invoke(target, arguments);
                        return returned == Connection.class || returned == DatabaseMetaData.class
                                ? disguise(returned, result)
                                : result;
                    }));
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {LazyOverAPool.class, Routing.class, TransactionAware.class, Single.class, FinalClass.class})
    void eachKindOfDataSourceIsWatchedOnce(Class<?> beans) {
        try (SqlApp app = new SqlApp(Server.H2.newDatabase(), List.of(beans))) {
            app.run(SCHEMA);
            Runnable write = () -> app.run("update stock set n = n + 1 where id = 1");

            assertThat(app.evictedBy(write, ONE, TWO)).containsExactly(ONE);
            assertThat(app.evictedBy(() -> app.transaction().executeWithoutResult(status -> write.run()), ONE, TWO))
                    .containsExactly(ONE);
            assertThat(app.evictedBy(() -> {}, ONE, TWO)).isEmpty();
            assertThat(app.report().get("writes").toString()).contains("runs=2, write=update stock");
        }
    }

    @Test
    void aWriteIsEvictedAgainWhenATransactionEndsBehindItsConnection() {
        try (SqlApp app = new SqlApp(Server.H2.newDatabase(), List.of(Enlisting.class))) {
            app.run(SCHEMA);

            app.transaction().executeWithoutResult(status -> {
                app.run("update stock set n = 1 where id = 1");
                assertThat(CompletableFuture.supplyAsync(() -> app.query(ONE)).join())
                        .containsExactly("0");
                assertThat(app.query(ONE)).containsExactly("1");
            });

            assertThat(app.query(ONE)).containsExactly("1");
        }
    }

    @Test
    void anotherDatabaseIsCoarseAndRight() {
        try (SqlApp app = new SqlApp(Server.H2.newDatabase(), List.of(OtherProduct.class))) {
            app.run(SCHEMA);

            assertThat(app.evictedBy("select count(*) from stock where id in (1)", ONE, TWO))
                    .isEmpty();
            assertThat(app.evictedBy("update stock set n = 1 where id = 1", ONE, TWO))
                    .containsExactly(ONE, TWO);
        }
    }

    /** SQL Server needs no semicolon between statements. */
    @ParameterizedTest
    @ValueSource(strings = {"set nocount on", "set transaction isolation level read uncommitted", "use shop"})
    void aStatementThatRunsOnFromASettingIsSeen(String setting) {
        Catalogue other = new Catalogue(Dialect.OTHER, List.of());

        assertThat(SqlPlanner.plan(setting, other).writes()).isFalse();
        assertThat(SqlPlanner.plan(setting + " " + ONE, other).read()).contains(TableLabels.ANY_TABLE);
        assertThat(SqlPlanner.plan(setting + " update stock set n = 1", other).written())
                .contains(TableLabels.EVERY_TABLE);
    }

    @Test
    void thePoolKeepsItsTypeMetersAndConnections() throws SQLException {
        try (SqlApp app = new SqlApp(Server.H2.newDatabase())) {
            HikariDataSource pool = app.context.getBean(HikariDataSource.class);
            DataSourcePoolMetadataProvider meters = app.context.getBean(DataSourcePoolMetadataProvider.class);
            assertThat(app.dataSource.unwrap(HikariDataSource.class)).isSameAs(pool);
            Connection connection = pool.getConnection();
            JdbcConnection physical = connection.unwrap(JdbcConnection.class);
            assertThat(meters.getDataSourcePoolMetadata(app.dataSource).getActive())
                    .isOne();
            assertThat(connection.createStatement().getConnection()).isEqualTo(connection);

            pool.evictConnection(connection);

            await().until(physical::isClosed);

            assertThatThrownBy(() -> app.run("select ' from")).isInstanceOf(BadSqlGrammarException.class);
        }
    }

    @Test
    void nothingIsWatchedWhileItIsOff() {
        try (SqlApp app = new SqlApp(Server.H2.newDatabase(), "lru.defaults.auto-evict=false")) {
            assertThat(app.dataSource).isExactlyInstanceOf(HikariDataSource.class);
            assertThat(app.context.getBeansOfType(AutoEvict.class)).isEmpty();
        }
    }
}

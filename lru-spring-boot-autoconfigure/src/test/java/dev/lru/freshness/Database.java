package dev.lru.freshness;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.util.function.SingletonSupplier;

/** One H2 table for every application, whose rows 1 to {@link #ROWS} start as "old". */
final class Database {

    static final String NAME = "freshness";
    static final int ROWS = 4;

    enum CommitFailure {
        REFUSED,
        /** The database commits, but the application never hears so. */
        ANSWER_LOST
    }

    private static final AtomicReference<CommitFailure> NEXT_COMMIT = new AtomicReference<>();

    static final DataSource SOURCE = new DelegatingDataSource(pool()) {
        @Override
        public Connection getConnection() throws SQLException {
            return withFailingCommits(super.getConnection());
        }
    };

    static final SingletonSupplier<EntityManagerFactory> JPA = SingletonSupplier.of(Database::entityManagerFactory);

    private static final JdbcTemplate JDBC = new JdbcTemplate(SOURCE);

    @Entity(name = "Item")
    static class Item {
        @Id
        int id;

        String name;
    }

    private Database() {}

    static void reset() {
        NEXT_COMMIT.set(null);
        JDBC.execute("create table if not exists item (id int primary key, name varchar(100))");
        JDBC.update("merge into item select x, 'old' from system_range(1, " + ROWS + ")");
    }

    static void failNextCommit(CommitFailure failure) {
        NEXT_COMMIT.set(failure);
    }

    static String read(int id) {
        return JDBC.queryForObject("select name from item where id = ?", String.class, id);
    }

    static void write(int id, String name) {
        JDBC.update("update item set name = ? where id = ?", name, id);
    }

    static Item entity(int id) {
        EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(JPA.obtain());
        return entities.find(Item.class, id);
    }

    private static DataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:" + NAME + ";DB_CLOSE_DELAY=-1;DEFAULT_LOCK_TIMEOUT=60000;LOCK_TIMEOUT=60000");
        pool.setUsername("sa");
        return pool;
    }

    private static Connection withFailingCommits(Connection connection) {
        ProxyFactory proxy = new ProxyFactory(connection);
        proxy.addAdvice((MethodInterceptor) call -> {
            CommitFailure failure = call.getMethod().getName().equals("commit") ? NEXT_COMMIT.getAndSet(null) : null;
            if (failure == null) {
                return call.proceed();
            }
            if (failure == CommitFailure.REFUSED) {
                connection.rollback();
            } else {
                connection.commit();
            }
            throw new SQLException("The commit failed");
        });
        return (Connection) proxy.getProxy();
    }

    private static EntityManagerFactory entityManagerFactory() {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(SOURCE);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Item.class.getName()));
        factory.afterPropertiesSet();
        return factory.getObject();
    }
}

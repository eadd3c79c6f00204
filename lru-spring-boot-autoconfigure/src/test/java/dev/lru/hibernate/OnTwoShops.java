package dev.lru.hibernate;

import com.zaxxer.hikari.HikariDataSource;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.core.Lru;
import dev.lru.hibernate.RegionFactoryChooser.Offer;
import dev.lru.test.TestClock;
import dev.lru.testing.Postgres;
import jakarta.transaction.Synchronization;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/**
 * Two instances on one PostgreSQL, each test with two rows a table and empty regions. One thread holds several open
 * sessions and delivers the messages, so that each race runs in just the order written.
 */
abstract class OnTwoShops {

    static final String BOOKS = Book.class.getName();
    static final String AUTHORS = Author.class.getName();
    static final Duration LIFETIME = Duration.ofMinutes(1);
    static final TestClock CLOCK = new TestClock();

    static Shop here;
    static Shop there;
    static Wire toHere;
    static Wire toThere;
    static HikariDataSource database;

    /** Another test checks that a closed application leaves no thread behind. */
    @RegisterExtension
    static final AfterAllCallback CLOSE = context -> {
        if (here != null) {
            here.manager().close();
            there.manager().close();
        }
    };

    private final List<Session> open = new ArrayList<>();

    @BeforeEach
    void reset() {
        if (here == null) {
            start();
        }
        here.stock(2);
        for (Shop shop : List.of(here, there)) {
            for (Lru<Object, Object> region : shop.regions()) {
                region.clear();
                region.resize(100);
                region.resetStats();
            }
        }
        toHere.deliver();
        toThere.deliver();
    }

    @AfterEach
    void closeSessions() {
        for (Session session : open) {
            if (session.isOpen()) {
                if (session.getTransaction().isActive()) {
                    session.getTransaction().rollback();
                }
                session.close();
            }
        }
    }

    Session open(Shop shop) {
        return closeLater(shop.sessions().openSession());
    }

    Session closeLater(Session session) {
        open.add(session);
        return session;
    }

    Session begin(Shop shop) {
        Session session = open(shop);
        session.beginTransaction();
        return session;
    }

    /** A transaction that reads the database as it is now, whatever is committed later. */
    Session snapshot(Shop shop) {
        Session session = begin(shop);
        session.doWork(connection -> {
            try (var statement = connection.createStatement()) {
                statement.execute("set transaction isolation level repeatable read; select 1");
            }
        });
        return session;
    }

    /** Runs the action when the row locks are gone, but before the regions hear of the commit. */
    static void afterTheDatabaseCommits(Session session, Runnable action) {
        session.getTransaction().registerSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {}

            @Override
            public void afterCompletion(int status) {
                action.run();
            }
        });
    }

    static void commit(Session session) {
        session.getTransaction().commit();
        session.close();
    }

    private static void start() {
        String url = Postgres.newDatabase();
        database = new HikariDataSource();
        database.setJdbcUrl(url);
        database.setMinimumIdle(0);
        database.setMaximumPoolSize(20);
        toHere = new Wire();
        toThere = new Wire();
        there = start(toHere, toThere, "create-only");
        here = start(toThere, toHere, "none");
    }

    private static Shop start(Wire out, Wire in, String schema) {
        LruCacheManager manager =
                new LruCacheManager((name, builder) -> builder.clock(CLOCK).expireAfterWrite(LIFETIME));
        in.receivers.add(CacheInternals.of(manager).share(out));
        return start(manager, Map.of("hibernate.hbm2ddl.auto", schema));
    }

    static Shop start(LruCacheManager manager, Map<String, ?> properties) {
        SecondLevelCache cache = new SecondLevelCache(manager, null);
        LocalContainerEntityManagerFactoryBean unit = new LocalContainerEntityManagerFactoryBean();
        unit.setDataSource(database);
        unit.setManagedTypes(Shop.ENTITIES);
        unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        unit.setJpaPropertyMap(properties);
        unit.setJpaPropertyMap(Map.of(
                RegionFactoryChooser.OFFER,
                new Offer(true, () -> Optional.of(cache)),
                "hibernate.cache.use_query_cache",
                true,
                "hibernate.generate_statistics",
                true,
                "hibernate.session.events.log",
                false));
        unit.afterPropertiesSet();
        return new Shop(unit.getObject().unwrap(SessionFactory.class), manager, new JdbcTemplate(database));
    }
}

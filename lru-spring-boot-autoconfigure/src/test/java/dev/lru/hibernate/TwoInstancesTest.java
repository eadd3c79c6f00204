package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruHibernateAutoConfiguration;
import dev.lru.autoconfigure.LruRedisAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.LinkEvent;
import dev.lru.invalidation.redis.RedisServer;
import dev.lru.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.awaitility.core.ConditionFactory;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.JdbcTemplateAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;

/** Two applications on one PostgreSQL and one Redis. */
class TwoInstancesTest {

    private static final long SEED = Long.getLong("seed", 17);
    private static final int ROUNDS = Integer.getInteger("rounds", 12);
    private static final int[] CAPACITIES = {0, 1, 1, 2, 100, 100, 100};

    private static final List<ConfigurableApplicationContext> contexts = new ArrayList<>();
    private static final List<Shop> shops = new ArrayList<>();
    private static RedisServer redis;

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        HibernateJpaAutoConfiguration.class,
        TransactionAutoConfiguration.class,
        RedisAutoConfiguration.class,
        LruAutoConfiguration.class,
        LruDiagnosticsAutoConfiguration.class,
        LruRedisAutoConfiguration.class,
        LruHibernateAutoConfiguration.class
    })
    static class Application {
        @Bean
        PersistenceManagedTypes entities() {
            return Shop.ENTITIES;
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        String database = Postgres.newDatabase();
        redis = new RedisServer(directory);
        redis.start();
        for (String schema : List.of("create-only", "none")) {
            ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .properties(
                            "spring.datasource.url=" + database,
                            "spring.datasource.hikari.maximum-pool-size=3",
                            // Seeded writers do run into deadlocks, which PostgreSQL would ponder for a second.
                            "spring.datasource.hikari.connection-init-sql=set deadlock_timeout = 20",
                            "spring.data.redis.host=127.0.0.1",
                            "spring.data.redis.port=" + redis.port(),
                            "spring.jpa.hibernate.ddl-auto=" + schema,
                            "spring.jpa.properties.hibernate.cache.use_second_level_cache=true",
                            "spring.jpa.properties.hibernate.cache.use_query_cache=true",
                            "spring.jpa.properties.hibernate.generate_statistics=true",
                            "spring.jpa.properties.hibernate.session.events.log=false",
                            "lru.defaults.capacity=100",
                            "lru.caches[" + Author.class.getName() + "].keep-recent=10%",
                            "lru.redis.enabled=true",
                            "lru.redis.max-staleness=1m")
                    .run();
            contexts.add(context);
            shops.add(new Shop(
                    context.getBean(SessionFactory.class),
                    context.getBean(LruCacheManager.class),
                    context.getBean(JdbcTemplate.class)));
        }
        soon().until(() -> links().stream().allMatch(InvalidationLink::isUp));
    }

    @AfterAll
    static void stop() throws IOException {
        contexts.forEach(ConfigurableApplicationContext::close);
        if (redis != null) {
            redis.close();
        }
    }

    @BeforeEach
    void reset() {
        shops.get(0).stock(Customer.ROWS);
        shops.forEach(shop -> shop.sessions().getCache().evictAllRegions());
        awaitDelivery();
    }

    @Test
    void everyEntityAndQueryEqualsTheDatabaseAfterConcurrentChanges() throws Exception {
        Random random = new Random(SEED);
        ExecutorService threads = Executors.newCachedThreadPool();
        int commits = 0;
        try {
            for (int round = 0; round < ROUNDS; round++) {
                List<Callable<Integer>> customers = new ArrayList<>();
                for (int i = 0; i < 2 * shops.size(); i++) {
                    customers.add(new Customer(
                            shops.get(i / 2).sessions(),
                            contexts.get(i / 2).getBean(PlatformTransactionManager.class),
                            new Random(random.nextLong())));
                }
                shops.forEach(shop ->
                        shop.regions().forEach(region -> region.resize(CAPACITIES[random.nextInt(CAPACITIES.length)])));
                for (Future<Integer> customer : threads.invokeAll(customers)) {
                    commits += customer.get();
                }
                awaitDelivery();
                assertCachedAndEqualToTheDatabase("round " + round + " of seed " + SEED);
            }
        } finally {
            threads.shutdown();
        }

        assertThat(commits).isGreaterThan(ROUNDS * Customer.TRANSACTIONS);
        for (InvalidationLink link : links()) {
            assertThat(link.count(LinkEvent.UNSTABLE_KEY)).isZero();
            assertThat(link.count(LinkEvent.SAFETY_CLEAR)).isZero();
        }
    }

    @Test
    void theComparisonNoticesAChangeThatHibernateDidNotMake() {
        Shop shop = shops.get(0);
        assertCachedAndEqualToTheDatabase("at the start");

        shop.jdbc().execute("update book set title = 'new' where id = 1; delete from author_tags where author_id = 2");

        Map<String, Object> seen = throughHibernate(shop);
        seen.entrySet().removeAll(inTheDatabase(shop.jdbc()).entrySet());
        assertThat(seen).containsOnlyKeys("title 1", "titles", "tags 2", "fetched tags 2");
    }

    private static void assertCachedAndEqualToTheDatabase(String when) {
        Map<String, Object> expected = inTheDatabase(shops.get(0).jdbc());
        long absent = expected.values().stream().filter(value -> value == null).count();
        for (Shop shop : shops) {
            // With room for all, no stale entry is pushed out before it is read.
            shop.regions().forEach(region -> region.resize(100));
            assertThat(throughHibernate(shop)).as(when).isEqualTo(expected);
            assertThat(shop.statementsOf(() -> throughHibernate(shop)))
                    .as("statements to read all again, where only absent rows are not cached, in " + when)
                    .isEqualTo(absent);
        }
    }

    /** Natural ids come first and queries last, since each kind of read may repair the entries of those before. */
    private static Map<String, Object> throughHibernate(Shop shop) {
        Map<String, Object> seen = new TreeMap<>();
        for (long id = 1; id <= Customer.ROWS; id++) {
            for (String login : Customer.loginsOf(id)) {
                seen.put("id of " + login, shop.idOf(login));
            }
            seen.put("login " + id, shop.login(id));
            seen.put("title " + id, shop.title(id));
            seen.put("cents " + id, shop.cents(id));
            seen.put("country " + id, shop.country(id));
            seen.put("tags " + id, shop.tags(id));
            seen.put("books " + id, shop.booksBy(id));
            seen.put("fetched tags " + id, shop.fetchedTags(id));
        }
        seen.put("titles", shop.titles());
        return seen;
    }

    private static Map<String, Object> inTheDatabase(JdbcTemplate jdbc) {
        Map<String, Object> rows = new TreeMap<>();
        for (long id = 1; id <= Customer.ROWS; id++) {
            for (String login : Customer.loginsOf(id)) {
                rows.put("id of " + login, one(jdbc, "select id from author where login = ?", login));
            }
            rows.put("login " + id, one(jdbc, "select login from author where id = ?", id));
            rows.put("title " + id, one(jdbc, "select title from book where id = ?", id));
            rows.put("cents " + id, one(jdbc, "select cents from price where item = ?", id));
            rows.put("country " + id, one(jdbc, "select name from country where id = ?", id));
            Set<String> tags =
                    Set.copyOf(jdbc.queryForList("select tags from author_tags where author_id = ?", String.class, id));
            rows.put("tags " + id, tags);
            rows.put("fetched tags " + id, tags);
            rows.put("books " + id, jdbc.queryForList("select id from book where author_id = ?", Long.class, id));
        }
        rows.put("titles", jdbc.queryForList("select title from book order by id", String.class));
        return rows;
    }

    private static Object one(JdbcTemplate jdbc, String sql, Object argument) {
        return jdbc.query(sql, rows -> rows.next() ? rows.getObject(1) : null, argument);
    }

    /** Messages arrive in order, so once a marker has, all that was sent before it has too. */
    private static void awaitDelivery() {
        for (int from = 0; from < 2; from++) {
            InvalidationLink link = links().get(from);
            soon().until(() -> link.waiting() == 0);
            var marker = shops.get(1 - from).manager().getCache("marker");
            marker.getNativeCache().resize(1);
            marker.get("key", () -> "value");
            shops.get(from).manager().getCache("marker").evict("key");
            soon().until(() -> marker.getNativeCache().size() == 0);
        }
    }

    private static List<InvalidationLink> links() {
        return contexts.stream()
                .map(context -> context.getBean(InvalidationLink.class))
                .toList();
    }

    private static ConditionFactory soon() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(1)).atMost(Duration.ofSeconds(30));
    }
}

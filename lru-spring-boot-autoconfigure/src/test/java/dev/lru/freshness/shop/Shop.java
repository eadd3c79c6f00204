package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.freshness.Work;
import dev.lru.testing.Postgres;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.aop.framework.Advised;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.context.WebServerApplicationContext;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The running {@link ShopApplication} on a real PostgreSQL. All tests of this package share one. */
final class Shop {

    static final String NAMES = "names";
    static final String ENTITIES = "entities";
    static final String PAGES = "pages";
    static final String STANDARD = "standard";
    static final int ROWS = 3;

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Shop running;

    interface Body {
        void run() throws Exception;
    }

    final ConfigurableApplicationContext context;
    final Names names;
    final Products products;
    final ProductRepository repository;

    /** Over Boot's data source, which JPA uses too, over the second one, and over that of JTA. */
    final Rows rows;

    final Rows otherRows;
    final Rows jtaRows;

    private Shop(String url, String... properties) {
        context = new SpringApplicationBuilder(ShopApplication.class)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "spring.datasource.url=" + url,
                        "spring.jpa.hibernate.ddl-auto=create-only",
                        "lru.caches.held.transactional=true",
                        "lru.caches.byHand.transactional=true",
                        "lru.caches.immediate.transactional=false")
                .properties(properties)
                .run();
        names = bean(Names.class);
        products = bean(Products.class);
        repository = bean(ProductRepository.class);
        rows = new Rows(bean(DataSource.class));
        DataSource otherPool = context.getBean("otherPool", DataSource.class);
        otherRows = new Rows(otherPool);
        jtaRows = new Rows(new Jta(url, otherPool));
        for (AdviceOrder order : AdviceOrder.values()) {
            order.arrange((Advised) names(order));
        }
    }

    /** Its caches are empty, and each row is named "old" and its id. Skips the test where there is no PostgreSQL. */
    static synchronized Shop fresh() {
        if (running == null) {
            running = new Shop(Postgres.newDatabase());
        }
        return running.reset();
    }

    /** Like {@link #fresh}, but with these settings and for one test, which closes its context. */
    static Shop with(String... properties) {
        return new Shop(Postgres.newDatabase(), properties).reset();
    }

    private Shop reset() {
        rows.jdbc().update("delete from product");
        rows.jdbc().update("insert into product select id, 'old' || id from generate_series(1, ?) id", ROWS);
        CacheManager caches = bean(CacheManager.class);
        caches.getCacheNames().forEach(name -> caches.getCache(name).clear());
        return this;
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    TransactionalNames names(AdviceOrder order) {
        return context.getBean(order.bean, TransactionalNames.class);
    }

    Cache cache(String name) {
        return bean(CacheManager.class).getCache(name);
    }

    /** What every thread outside a transaction would find, or null. Asking leaves no trace. */
    Object cached(String cache, Object key) {
        return bean(LruCacheManager.class).getCache(cache).getNativeCache().peek(key);
    }

    /** Reads through the persistence context. */
    String name(int id) {
        return repository.findById(id).orElseThrow().name;
    }

    /** Reads through the cache. */
    String find(int id) throws Exception {
        return names.find(id, () -> name(id));
    }

    /** Changes the entity, in the caller's transaction. */
    String rename(int id, String name) {
        repository.findById(id).orElseThrow().name = name;
        repository.flush();
        return name;
    }

    /** Runs the body as the handler of a real HTTP request, and throws what it throws. */
    void request(Body body) throws Exception {
        String id = UUID.randomUUID().toString();
        FutureTask<Object> handler = new FutureTask<>(() -> {
            body.run();
            return null;
        });
        ShopApplication.Requests.HANDLERS.put(id, handler);
        int port = ((WebServerApplicationContext) context).getWebServer().getPort();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/run/" + id))
                .timeout(Work.PATIENCE)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        assertThat(CLIENT.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
                .isEqualTo(200);
        Work.result(handler);
    }

    /** Sends so many requests at once. */
    void requests(int clients, IntFunction<Body> bodies) throws Exception {
        List<CompletableFuture<Object>> sent = IntStream.range(0, clients)
                .mapToObj(client -> Work.start(() -> {
                    request(bodies.apply(client));
                    return null;
                }))
                .toList();
        for (Future<Object> each : sent) {
            Work.result(each);
        }
    }

    /** In a transaction of Boot's own manager. */
    void commit(Body body) {
        commit("transactionManager", body);
    }

    void rollBack(Body body) {
        rollBack("transactionManager", body);
    }

    void commit(String manager, Body body) {
        run(template(manager), true, body);
    }

    void rollBack(String manager, Body body) {
        run(template(manager), false, body);
    }

    TransactionTemplate template(String manager) {
        return new TransactionTemplate(context.getBean(manager, PlatformTransactionManager.class));
    }

    static void run(TransactionTemplate template, boolean commits, Body body) {
        template.execute(status -> Work.unchecked(() -> {
            body.run();
            if (!commits) {
                status.setRollbackOnly();
            }
            return null;
        }));
    }

    /** In a JTA transaction that Spring does not begin. */
    static void inJta(boolean commits, Body body) throws Exception {
        Jta.MANAGER.begin();
        try {
            body.run();
            if (commits) {
                Jta.MANAGER.commit();
            }
        } finally {
            if (Jta.MANAGER.getTransaction() != null) {
                Jta.MANAGER.rollback();
            }
        }
    }
}

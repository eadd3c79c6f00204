package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.testing.Postgres;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.transaction.annotation.Propagation;

/** Rule 12: where a transaction takes its connection only for its first statement, a cache takes none. */
class UnusedConnectionTest {

    enum Laziness {
        LAZY_PROXY,
        JPA_ON_LAZY_PROXY,
        PROVIDER_DISABLES_AUTOCOMMIT;

        ParityApp start(Stack stack, CountingPool pool) {
            ParityApp.Recipe recipe = ParityApp.on(stack);
            return switch (this) {
                case LAZY_PROXY ->
                    recipe.jdbc(new LazyConnectionDataSourceProxy(pool)).start();
                case JPA_ON_LAZY_PROXY ->
                    recipe.jpa(new LazyConnectionDataSourceProxy(pool)).start();
                case PROVIDER_DISABLES_AUTOCOMMIT ->
                    recipe.jpa(pool)
                            .properties("spring.jpa.properties.hibernate.connection.provider_disables_autocommit=true")
                            .start();
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void takesAsManyConnectionsAsStock(Laziness laziness) {
        Map<String, Integer> stock = connectionsTaken(Stack.STOCK, laziness);

        assertThat(stock).containsEntry("miss", 0).containsEntry("miss with a query", 1);
        assertThat(connectionsTaken(Stack.LRU, laziness)).isEqualTo(stock);
    }

    private static Map<String, Integer> connectionsTaken(Stack stack, Laziness laziness) {
        try (CountingPool pool = pool(laziness);
                ParityApp app = laziness.start(stack, pool)) {
            CachedCalls calls = app.calls();
            Map<String, Runnable> steps = new LinkedHashMap<>();
            steps.put("miss", () -> calls.load(1, () -> "loaded"));
            steps.put("hit", () -> assertThat(calls.load(1, () -> "again")).isEqualTo("loaded"));
            steps.put("sync miss", () -> calls.loadSync(2, () -> "loaded"));
            steps.put("put", () -> calls.put(3, () -> "put"));
            steps.put(
                    "hit on the put",
                    () -> assertThat(calls.load(3, () -> "again")).isEqualTo("put"));
            steps.put("direct put", () -> app.cache(CachedCalls.INNER).put(4, "put"));
            steps.put("putIfAbsent", () -> app.cache(CachedCalls.INNER).putIfAbsent(5, "put"));
            steps.put("plain put", () -> app.cache("codes").put(1, "put"));
            steps.put("evict", () -> calls.evict(1, () -> {}));
            steps.put("clear", calls::clear);
            steps.put("miss with a query", () -> calls.load(6, () -> app.sql().queryForList("select 1")));
            // The lazy proxy borrows one connection, once, to learn the pool's defaults.
            app.inTransaction(false, () -> app.sql().queryForList("select 1"));

            Map<String, Integer> taken = new LinkedHashMap<>();
            steps.forEach((name, step) -> {
                int before = pool.taken();
                app.transactions(Propagation.REQUIRED, false).executeWithoutResult(status -> step.run());
                taken.put(name, pool.taken() - before);
            });
            return taken;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSilentRollbackOnALateConnectionStillDropsThePut(Laziness laziness) {
        try (CountingPool pool = pool(laziness);
                ParityApp app = laziness.start(Stack.LRU, pool)) {
            app.inTransaction(false, () -> app.sql().update("create table book (id int primary key)"));

            app.transactions(Propagation.REQUIRED, false).executeWithoutResult(status -> {
                app.calls().put(1, () -> "uncommitted");
                app.sql().update("insert into book values (1)");
                assertThatThrownBy(() -> app.sql().update("insert into book values (1)"))
                        .isInstanceOf(DuplicateKeyException.class);
            });

            assertThat(app.sql().queryForList("select id from book")).isEmpty();
            assertThat(app.cache(CachedCalls.INNER).get(1)).isNull();
        }
    }

    private static CountingPool pool(Laziness laziness) {
        return new CountingPool(Postgres.newDatabase(), 2, laziness != Laziness.PROVIDER_DISABLES_AUTOCOMMIT);
    }
}

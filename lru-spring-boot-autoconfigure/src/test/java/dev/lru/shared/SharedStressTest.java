package dev.lru.shared;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.redis.Cable;
import dev.lru.invalidation.redis.Deployment;
import dev.lru.invalidation.redis.RedisServer;
import dev.lru.shared.SharedCounts.Count;
import dev.lru.testing.Postgres;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Three instances read and write the same rows while a fault strikes. After each round every value must equal its rows,
 * in the heaps and in Redis. {@code -Dstress.seed} and {@code -Dstress.rounds} make a longer search.
 */
class SharedStressTest {

    private static final long SEED = Long.getLong("stress.seed", 1);
    private static final int ROUNDS = Integer.getInteger("stress.rounds", 16);
    private static final int INSTANCES = 3;
    private static final int STEPS = 120;
    private static final int SHELVES = Warehouse.ITEMS / Warehouse.ITEMS_A_SHELF;

    private enum Fault {
        FLUSH,
        MAXMEMORY,
        OLD_SNAPSHOT,
        FAILOVER,
        PARTITION,
        KILLED_INSTANCE,
        RESTARTED_INSTANCE,
        NONE
    }

    private interface Action {
        void run() throws Exception;
    }

    @RegisterExtension
    final Deployment deployment = new Deployment();

    private final Random random = new Random(SEED);
    private final List<Cable> cables = new ArrayList<>();
    private final List<Sharer> instances = new ArrayList<>();
    private String database;
    private JdbcTemplate jdbc;
    private RedisServer redis;

    @Test
    void everyValueEqualsItsRowsAfterEachFault() throws Exception {
        database = Postgres.newDatabase();
        SingleConnectionDataSource connection = new SingleConnectionDataSource(database, true);
        deployment.own(connection::destroy);
        jdbc = new JdbcTemplate(connection);
        jdbc.execute("create table item (id int primary key, stock bigint)");
        jdbc.update("insert into item select id, 0 from generate_series(0, ?) id", Warehouse.ITEMS - 1);
        redis = deployment.master();
        for (int i = 0; i < INSTANCES; i++) {
            cables.add(deployment.cableTo(redis));
            instances.add(start(cables.get(i)));
        }

        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        for (int round = 0; round < ROUNDS; round++) {
            if (round % (2 * faults.size()) == 0) {
                Collections.shuffle(faults, random);
            }
            // A fault voids every value, which would hide a race that needs none.
            Fault fault = round % 2 == 0 ? Fault.NONE : faults.get(round / 2 % faults.size());
            strike(fault, random.nextInt(INSTANCES));
            check("seed " + SEED + ", round " + round + ", " + fault);
        }

        Sharer late = start(deployment.cableTo(redis));
        assertEqualToRows(late, "a new instance");
        eventually(() -> {
            late.forget();
            assertEqualToRows(late, "a new instance, from Redis");
            assertThat(List.of("stock", "derived", "tagged", "watched"))
                    .allMatch(cache -> late.count(cache, Count.HITS) > 0);
        });
    }

    private Sharer start(Cable cable) {
        return Sharer.start(
                deployment,
                cable.port(),
                Warehouse.class,
                "spring.datasource.url=" + database,
                "spring.datasource.hikari.maximum-pool-size=3",
                "lru.defaults.capacity=12",
                "lru.caches.watched.auto-evict=true",
                "lru.defaults.max-load-wait=200ms",
                "lru.redis.timeout=100ms",
                "lru.redis.max-staleness=2s");
    }

    private void strike(Fault fault, int victim) throws Exception {
        switch (fault) {
            case NONE -> duringTraffic(() -> {});
            case FLUSH -> duringTraffic(() -> redis.command("FLUSHALL"));
            case MAXMEMORY -> {
                redis.command("CONFIG SET maxmemory-policy allkeys-random");
                duringTraffic(() -> {
                    redis.command("CONFIG SET maxmemory 1");
                    redis.command("CONFIG SET maxmemory 0");
                });
            }
            case OLD_SNAPSHOT -> {
                redis.command("SAVE");
                duringTraffic(() -> {
                    redis.kill();
                    redis.start();
                    redis.command("CONFIG SET repl-diskless-sync no");
                });
            }
            case FAILOVER -> {
                RedisServer former = redis;
                redis = deployment.replicaOf(former, "--repl-diskless-sync", "no");
                redis.command("REPLICAOF NO ONE");
                duringTraffic(() -> {
                    cables.forEach(cable -> cable.switchTo(redis));
                    former.kill();
                });
            }
            case PARTITION -> {
                duringTraffic(cables.get(victim)::cut);
                cables.get(victim).mend();
                cables.get(victim).dropSockets();
            }
            case KILLED_INSTANCE -> {
                duringTraffic(() -> {});
                // The instance commits, and dies before its evicts.
                jdbc.update("update item set stock = stock + 1");
                cables.get(victim).close();
                replace(victim);
            }
            case RESTARTED_INSTANCE -> {
                duringTraffic(() -> {});
                replace(victim);
            }
        }
    }

    private void replace(int victim) throws IOException {
        instances.get(victim).instance().close();
        cables.set(victim, deployment.cableTo(redis));
        instances.set(victim, start(cables.get(victim)));
    }

    private void duringTraffic(Action fault) throws Exception {
        CountDownLatch underWay = new CountDownLatch(INSTANCES * STEPS);
        List<CompletableFuture<Object>> callers = new ArrayList<>();
        for (int i = 0; i < 2 * INSTANCES; i++) {
            Sharer instance = instances.get(i % INSTANCES);
            Random own = new Random(random.nextLong());
            callers.add(SharedValuesTest.async(() -> {
                for (int step = 0; step < STEPS; step++) {
                    underWay.countDown();
                    step(instance, own);
                }
                return null;
            }));
        }
        underWay.await(30, TimeUnit.SECONDS);
        fault.run();
        for (CompletableFuture<Object> caller : callers) {
            caller.get(60, TimeUnit.SECONDS);
        }
    }

    private static void step(Sharer instance, Random random) {
        Warehouse warehouse = instance.bean(Warehouse.class);
        TransactionTemplate transaction = new TransactionTemplate(instance.bean(PlatformTransactionManager.class));
        int id = random.nextInt(Warehouse.ITEMS);
        int choice = random.nextInt(100);
        if (choice < 8) {
            long written = write(warehouse, id, random);
            assertThat(List.of(warehouse.stock(id), warehouse.watchedStock(id)))
                    .as("the writer's next reads")
                    .allMatch(read -> read >= written);
        } else if (choice < 16) {
            transaction.executeWithoutResult(status -> {
                write(warehouse, id, random);
                read(warehouse, id, random);
                if (random.nextInt(3) == 0) {
                    status.setRollbackOnly();
                }
            });
        } else if (choice < 30) {
            transaction.setReadOnly(true);
            transaction.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
            transaction.executeWithoutResult(status -> {
                Warehouse.row(instance.bean(JdbcTemplate.class), id);
                read(warehouse, id, random);
            });
        } else if (choice < 40) {
            warehouse.stockLater(id).block();
        } else if (choice < 50) {
            warehouse.taggedTotal(id / Warehouse.ITEMS_A_SHELF);
        } else {
            read(warehouse, id, random);
        }
    }

    private static long write(Warehouse warehouse, int id, Random random) {
        int choice = random.nextInt(40);
        return choice == 0
                ? warehouse.addAndClear(id)
                : choice < 20 ? warehouse.addAndPut(id) : warehouse.addAndEvict(id);
    }

    private static void read(Warehouse warehouse, int id, Random random) {
        switch (random.nextInt(4)) {
            case 2 -> warehouse.watchedStock(id);
            case 0 -> warehouse.stock(id);
            case 1 -> warehouse.stocks(List.of(id, random.nextInt(Warehouse.ITEMS), random.nextInt(Warehouse.ITEMS)));
            default -> warehouse.derivedTotal(id / Warehouse.ITEMS_A_SHELF);
        }
    }

    /** No write follows, so a stale value that outlives the bound stays for ever. */
    private void check(String round) {
        instances.forEach(Sharer::awaitUp);
        eventually(() -> instances.forEach(instance -> assertEqualToRows(instance, round)));
        Sharer any = instances.get(random.nextInt(INSTANCES));

        eventually(() -> {
            any.forget();
            assertEqualToRows(any, round + ", from Redis");
        });
    }

    private void assertEqualToRows(Sharer instance, String round) {
        Warehouse warehouse = instance.bean(Warehouse.class);
        List<Long> rows = jdbc.queryForList("select stock from item order by id", Long.class);
        // The heap is small, so its entries are checked before loads push them out.
        for (Object id : instance.cache("stock").getNativeCache().oldestFirst()) {
            assertThat(warehouse.stock((int) id)).as(round).isEqualTo(rows.get((int) id));
        }
        for (int shelf = 0; shelf < SHELVES; shelf++) {
            long total = Warehouse.itemsOn(shelf).stream().mapToLong(rows::get).sum();
            assertThat(List.of(warehouse.derivedTotal(shelf), warehouse.taggedTotal(shelf)))
                    .as(round)
                    .containsOnly(total);
        }
        assertThat(IntStream.range(0, Warehouse.ITEMS).mapToObj(warehouse::watchedStock))
                .as(round)
                .isEqualTo(rows);
        assertThat(IntStream.range(0, Warehouse.ITEMS).mapToObj(warehouse::stock))
                .as(round)
                .isEqualTo(rows);
    }
}

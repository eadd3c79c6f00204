package dev.lru.freshness.shop;

import static dev.lru.freshness.shop.Traffic.changed;
import static dev.lru.freshness.shop.Traffic.slowly;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.springframework.cache.Cache;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads and writes of {@link Shop#NAMES}, in every kind of transaction. */
@Component
class NameTraffic implements Traffic {

    @Override
    public List<Request> requests() {
        return List.of(
                NameTraffic::read,
                NameTraffic::read,
                NameTraffic::readAfterFindById,
                NameTraffic::readInASnapshot,
                NameTraffic::readByHand,
                NameTraffic::write,
                NameTraffic::writeAndRead,
                NameTraffic::writeInAListener,
                NameTraffic::writeInJta,
                NameTraffic::writeWithOtherManagers);
    }

    private static TransactionalNames eitherOrder(Shop shop, Random random) {
        return shop.names(AdviceOrder.values()[random.nextInt(2)]);
    }

    private static void read(Shop shop, int id, String name, Random random) throws Exception {
        Callable<String> row = () -> slowly(shop.name(id));
        String found = switch (random.nextInt(6)) {
            case 0 -> shop.names.find(id, row);
            case 1 -> shop.names.findSync(id, row);
            case 2 -> shop.names.findDecorated(id, row);
            case 3 -> shop.names.findDeferring(id, row);
            case 4 -> eitherOrder(shop, random).find(id, row);
            default -> eitherOrder(shop, random).findReadOnly(id, row);
        };
        assertThat(found).isNotEqualTo(UNDONE);
    }

    private static void readAfterFindById(Shop shop, int id, String name, Random random) throws Exception {
        slowly(shop.name(id));
        read(shop, id, name, random);
    }

    private static void readInASnapshot(Shop shop, int id, String name, Random random) {
        TransactionTemplate snapshot = shop.template("transactionManager");
        snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        snapshot.setReadOnly(random.nextBoolean());
        Shop.run(snapshot, true, () -> {
            slowly(shop.rows.name(1));
            read(shop, id, name, random);
        });
    }

    private static void readByHand(Shop shop, int id, String name, Random random) {
        Cache cache = shop.cache(Shop.NAMES);
        if (cache.get(id) != null) {
            return;
        }
        if (random.nextBoolean()) {
            cache.put(id, slowly(shop.name(id)));
        } else {
            cache.putIfAbsent(id, slowly(shop.name(id)));
        }
    }

    private static void write(Shop shop, int id, String name, Random random) throws Exception {
        Callable<String> entity = () -> changed(shop, id, shop.rename(id, name));
        Callable<String> modifying = () -> {
            shop.repository.rename(id, name);
            return changed(shop, id, name);
        };
        slowly(shop.name(id));
        switch (random.nextInt(7)) {
            case 0 -> eitherOrder(shop, random).evict(id, entity);
            case 1 -> eitherOrder(shop, random).put(id, entity);
            case 2 -> shop.names.evict(id, modifying);
            case 3 -> shop.names.evictEarly(id, modifying);
            case 4 -> shop.names.clearEarly(id, modifying);
            case 5 -> shop.commit(() -> slowly(shop.names.putDecorated(id, entity)));
            default -> shop.commit(() -> slowly(shop.names.evictDeferring(id, entity)));
        }
        shop.find(id);
    }

    /** A third each commits, rolls back, and is rolled back by PostgreSQL. */
    private static void writeAndRead(Shop shop, int id, String name, Random random) {
        int outcome = random.nextInt(3);
        Shop.run(shop.template("transactionManager"), outcome != 1, () -> {
            writeAndRead(shop, shop.rows, id, outcome == 0 ? name : UNDONE, random);
            if (outcome == 2) {
                shop.rows.catchDuplicateKey();
            }
        });
    }

    private static void writeAndRead(Shop shop, Rows rows, int id, String name, Random random) throws Exception {
        Callable<String> rename = () -> changed(shop, id, rows.rename(id, name));
        slowly(random.nextBoolean() ? shop.names.put(id, rename) : shop.names.evict(id, rename));
        assertThat(slowly(shop.names.find(id, () -> rows.name(id)))).isEqualTo(name);
    }

    private static void writeInAListener(Shop shop, int id, String name, Random random) {
        Callable<String> write =
                () -> slowly(shop.names.evict(id, () -> changed(shop, id, shop.otherRows.rename(id, name))));
        shop.commit("other", () -> shop.context.publishEvent(new ShopApplication.AfterCommit(write)));
    }

    private static void writeInJta(Shop shop, int id, String name, Random random) throws Exception {
        boolean commits = random.nextBoolean();
        Shop.Body write = () -> writeAndRead(shop, shop.jtaRows, id, commits ? name : UNDONE, random);
        Shop.inJta(commits, random.nextBoolean() ? write : () -> shop.commit("jta", write));
    }

    /** The row is written through the outer manager, or by one that does not synchronize. */
    private static void writeWithOtherManagers(Shop shop, int id, String name, Random random) {
        boolean commits = random.nextBoolean();
        Shop.Body write = () -> writeAndRead(shop, shop.otherRows, id, commits ? name : UNDONE, random);
        if (random.nextBoolean()) {
            Shop.run(shop.template("unsynchronized"), commits, write);
        } else {
            Shop.run(shop.template("other"), commits, () -> shop.commit(write));
        }
    }

    @Override
    public int check(Shop shop) {
        return IntStream.rangeClosed(1, Shop.ROWS)
                .map(id -> Traffic.compare("name " + id, shop.cached(Shop.NAMES, id), shop.rows.name(id)))
                .sum();
    }
}

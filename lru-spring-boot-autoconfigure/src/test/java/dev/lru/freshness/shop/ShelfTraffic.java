package dev.lru.freshness.shop;

import static dev.lru.freshness.shop.Traffic.compare;
import static dev.lru.freshness.shop.Traffic.slowly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.freshness.shop.Shelves.Listed;
import java.util.List;
import java.util.Random;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Derived, tagged and bulk entries, read in and out of transactions while the other traffic changes their rows. */
@Component
class ShelfTraffic implements Traffic {

    private static final int WAYS = 5;

    @Override
    public List<Request> requests() {
        return List.of(
                (shop, id, name, random) -> read(shop, id, random),
                (shop, id, name, random) -> read(shop, id, random),
                ShelfTraffic::readInASnapshot,
                ShelfTraffic::writeAndRead);
    }

    private static void read(Shop shop, int id, Random random) throws Exception {
        assertThat(shelf(shop, id, random.nextInt(WAYS)))
                .extracting(Listed::name)
                .doesNotContain(UNDONE);
    }

    /** Each way lists at least the product with this id. */
    private static List<Listed> shelf(Shop shop, int id, int way) throws Exception {
        Shelves shelves = shop.bean(Shelves.class);
        List<Integer> pair = List.of(id, 1 + id % Shop.ROWS);
        String key = way + " of " + id;
        return switch (way) {
            case 0 -> shelves.listed(pair);
            case 1 -> shelves.derived(key, () -> List.of(new Listed(id, shop.find(id))));
            case 2 ->
                shelves.derived(
                        key,
                        () -> shelves.names(pair).entrySet().stream()
                                .map(name -> new Listed(name.getKey(), name.getValue()))
                                .toList());
            case 3 -> shelves.derived(key, () -> shelf(shop, id, 0));
            default -> shelves.derived(key, () -> shelf(shop, id, 2));
        };
    }

    private static void readInASnapshot(Shop shop, int id, String name, Random random) {
        TransactionTemplate snapshot = shop.template("transactionManager");
        snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        snapshot.setReadOnly(random.nextBoolean());
        Shop.run(snapshot, true, () -> {
            slowly(shop.rows.name(1));
            read(shop, id, random);
        });
    }

    private static void writeAndRead(Shop shop, int id, String name, Random random) {
        boolean commits = random.nextBoolean();
        String written = commits ? name : UNDONE;
        Shop.run(shop.template("transactionManager"), commits, () -> {
            shop.names.evict(id, () -> Traffic.changed(shop, id, shop.rename(id, written)));
            assertThat(slowly(shelf(shop, id, random.nextInt(WAYS)))).contains(new Listed(id, written));
        });
    }

    @Override
    public void evict(Shop shop, int id) {
        shop.bean(Shelves.class).changed(id);
    }

    /** The bulk entries are those of {@link Shop#NAMES}, which that cache's own traffic compares. */
    @Override
    public int check(Shop shop) {
        int found = 0;
        for (String cache : List.of(Shelves.DERIVED, Shelves.TAGGED)) {
            Lru<Object, Object> lru =
                    shop.bean(LruCacheManager.class).getCache(cache).getNativeCache();
            for (Object key : lru.oldestFirst()) {
                for (Object each : (List<?>) lru.peek(key)) {
                    Listed listed = (Listed) each;
                    found += compare(cache + " " + key, listed.name(), shop.rows.name(listed.id()));
                }
            }
        }
        return found;
    }
}

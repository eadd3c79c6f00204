package dev.lru.freshness.shop;

import static dev.lru.freshness.shop.Traffic.compare;
import static dev.lru.freshness.shop.Traffic.slowly;

import java.util.List;
import java.util.Random;
import org.springframework.cache.Cache;
import org.springframework.stereotype.Component;

/** Cached entities, keys that their caller changes, JSR-107's annotations, and a cache that no annotation names. */
@Component
class ProductTraffic implements Traffic {

    private static final String BY_HAND = "byHand";

    @Override
    public List<Request> requests() {
        return List.of(
                (shop, id, name, random) -> shop.products.entity(id),
                (shop, id, name, random) -> shop.products.standard(id, () -> slowly(shop.name(id))),
                ProductTraffic::editAndRollBack,
                ProductTraffic::turnPages,
                ProductTraffic::readByHand);
    }

    private static void editAndRollBack(Shop shop, int id, String name, Random random) {
        Product product = shop.products.entity(id);
        shop.rollBack(() -> {
            product.name = UNDONE;
            shop.products.save(product);
        });
    }

    private static void turnPages(Shop shop, int id, String name, Random random) {
        shop.commit(() -> {
            for (Page page = new Page(1); page.number <= id; page.number++) {
                slowly(shop.products.page(page));
            }
        });
        shop.products.page(new Page(id));
    }

    private static void readByHand(Shop shop, int id, String name, Random random) {
        Cache cache = shop.cache(BY_HAND);
        if (cache.get(id) == null) {
            cache.put(id, slowly(shop.name(id)));
        }
    }

    @Override
    public void evict(Shop shop, int id) {
        shop.cache(Shop.ENTITIES).evict(id);
        shop.cache(BY_HAND).evict(id);
        shop.products.removeStandard(id);
        Page page = new Page(id);
        shop.products.evictPage(page);
        page.number = 0;
    }

    @Override
    public int check(Shop shop) {
        int found = 0;
        for (int id = 1; id <= Shop.ROWS; id++) {
            String row = shop.rows.name(id);
            found += compare(
                            "entity " + id,
                            shop.cached(Shop.ENTITIES, id) instanceof Product product ? product.name : null,
                            row)
                    + compare("page " + id, shop.cached(Shop.PAGES, new Page(id)), row)
                    + compare("standard " + id, shop.cached(Shop.STANDARD, id), row)
                    + compare("by hand " + id, shop.cached(BY_HAND, id), row);
        }
        return found;
    }
}

package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code @EachKey} and tags on a Spring Data repository. */
class CachingRepositoryTest {

    private final Shop shop = Shop.fresh();
    private final CachingRepository repository = shop.bean(CachingRepository.class);

    private List<Object> keys() {
        return shop.bean(LruCacheManager.class)
                .getCache(CachingRepository.CACHE)
                .getNativeCache()
                .oldestFirst();
    }

    private static List<String> names(List<Product> products) {
        return products.stream().map(product -> product.name).toList();
    }

    @Test
    void inheritedAndDerivedQueriesShareTheEntriesOfFindById() {
        repository.findById(1);
        assertThat(names(repository.findAllById(List.of(2, 404, 1)))).containsExactly("old2", "old1");
        shop.rows.jdbc().update("update product set name = 'new' || id");

        assertThat(names(repository.findByIdIn(List.of(3, 2, 1)))).containsExactly("new3", "old2", "old1");

        assertThat(repository.findById(3).orElseThrow().name).isEqualTo("new3");
        assertThat(repository.findById(404)).isEmpty();
        assertThat(keys()).containsExactlyInAnyOrder(1, 2, 3, 404);
    }

    @Test
    void duplicatesAndAnEmptyInputGiveWhatTheQueryGives() {
        for (int call = 0; call < 2; call++) {
            assertThat(names(repository.findAllById(List.of(1, 1)))).containsExactly("old1");
            assertThat(repository.findAllById(List.of())).isEmpty();
        }
    }

    @Test
    void writesReachEachEntry() {
        repository.findAllById(List.of(1, 2, 3));
        Product renamed = new Product();
        renamed.id = 1;
        renamed.name = "saved";

        repository.saveAll(List.of(renamed));
        repository.deleteAllByIdInBatch(List.of(2));
        repository.deleteById(3);

        assertThat(keys()).containsExactly(1);
        assertThat(names(repository.findAllById(List.of(1, 2, 3)))).containsExactly("saved");
    }
}

package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction stores and evicts at its end, by when its caller may have changed the key object. */
class ChangedKeyTest {

    private final Shop shop = Shop.fresh();

    private String find(Page page, boolean severalArguments) {
        return severalArguments ? shop.products.page(page, "en") : shop.products.page(page);
    }

    private void evict(Page page, boolean severalArguments) {
        if (severalArguments) {
            shop.products.evictPage(page, "en");
        } else {
            shop.products.evictPage(page);
        }
    }

    private List<String> allPages(boolean severalArguments) throws Exception {
        List<String> pages = new ArrayList<>();
        shop.request(() ->
                IntStream.rangeClosed(1, 3).forEach(number -> pages.add(find(new Page(number), severalArguments))));
        return pages;
    }

    @ParameterizedTest(name = "several arguments: {0}")
    @ValueSource(booleans = {false, true})
    void noPageIsStoredUnderAnothersKey(boolean severalArguments) throws Exception {
        shop.request(() -> shop.commit(() -> {
            for (Page page = new Page(1); page.number < 3; page.number++) {
                assertThat(find(page, severalArguments)).isEqualTo("old" + page.number);
            }
        }));

        assertThat(allPages(severalArguments)).containsExactly("old1", "old2", "old3");
    }

    @ParameterizedTest(name = "several arguments: {0}")
    @ValueSource(booleans = {false, true})
    void noEvictIsLost(boolean severalArguments) throws Exception {
        allPages(severalArguments);

        shop.request(() -> shop.commit(() -> {
            for (Page page = new Page(1); page.number < 3; page.number++) {
                shop.rename(page.number, "new");
                evict(page, severalArguments);
            }
            assertThat(allPages(severalArguments)).containsExactly("old1", "old2", "old3");
        }));

        assertThat(allPages(severalArguments)).containsExactly("new", "new", "old3");
    }

    @Test
    void noDirectPutLandsUnderAnothersKey() throws Exception {
        shop.request(() -> shop.commit(() -> {
            for (Page page = new Page(1); page.number < 3; page.number++) {
                shop.cache(Shop.PAGES).put(page, shop.name(page.number));
            }
        }));

        assertThat(allPages(false)).containsExactly("old1", "old2", "old3");
    }
}

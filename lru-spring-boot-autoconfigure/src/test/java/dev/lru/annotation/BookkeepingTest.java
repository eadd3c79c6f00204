package dev.lru.annotation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.Books.Book;
import dev.lru.annotation.Prices.Ask;
import dev.lru.core.internal.Engines;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What is remembered about tags and dependencies is bounded, and leaves with its entry. For more: -Dstress.scale=10. */
class BookkeepingTest extends Shops {

    private static final int SCALE = Integer.getInteger("stress.scale", 1);

    private static String sum(Shop shop, int keys) {
        IntStream.range(0, keys).forEach(id -> shop.prices.price(id, () -> "price"));
        return "sum";
    }

    @Test
    void aLoadRemembersTenThousandKeysOneByOne() {
        Shop shop = shop();
        shop.prices.label(1, () -> sum(shop, 10_000));

        shop.prices.evict(10_000);
        assertThat(shop.keys("labels")).containsExactly(1);
        shop.prices.evict(9_999);
        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void oneThatReadsAHundredThousandDependsOnThatCacheAsAWhole() {
        Shop shop = shop();
        shop.prices.page(1, () -> shop.prices.label(1, () -> sum(shop, 100_000 * SCALE)));
        assertThat(Engines.labels(shop.lru("labels"))).isOne();

        shop.cache("labels").evict("another");
        assertThat(shop.keys("pages")).containsExactly(1);
        shop.prices.evict("never read");
        assertThat(shop.keys("labels")).isEmpty();
        assertThat(shop.keys("pages")).isEmpty();
    }

    @Test
    void anyWriteToThatCacheBeatsItsRunningLoad() {
        Shop shop = shop();

        shop.prices.label(
                1, () -> sum(shop, 20_000) + elsewhere(() -> shop.lru("prices").remove(-1)));

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void manyValuesFromOneThatReadMuchDoNotEachRememberItAll() {
        Shop shop = shop();
        int pages = 3_000 * SCALE;
        for (int page = 0; page < pages; page++) {
            shop.prices.page(page, () -> shop.prices.label("settings", () -> sum(shop, 900)));
        }
        assertThat(shop.keys("pages")).hasSize(pages);
        assertThat(Engines.labels(shop.lru("pages"))).isLessThanOrEqualTo(2_000_000 + 128L * pages);

        shop.prices.evict(7);

        assertThat(shop.keys("pages")).isEmpty();
        assertThat(Engines.labels(shop.lru("pages"))).isZero();
    }

    private static String descend(Shop shop, int level) {
        return shop.prices.price(level, () -> level == 0 ? "bottom" : descend(shop, level - 1));
    }

    @Test
    void aDeepRecursionGoesWithItsDeepestKey() {
        Shop shop = shop("lru.defaults.capacity=100000");
        int depth = 3_000 * SCALE;
        CompletableFuture<String> result = new CompletableFuture<>();
        Thread deep = new Thread(
                null, () -> result.completeAsync(() -> descend(shop, depth), Runnable::run), "deep", 1L << 28);
        deep.start();
        assertThat(result(result)).isEqualTo("bottom");
        assertThat(shop.keys("prices")).hasSize(depth + 1);
        assertThat(Engines.labels(shop.lru("prices"))).isLessThanOrEqualTo(2_000_000 + 128L * depth);

        shop.prices.evict(1);

        assertThat(shop.keys("prices")).containsExactly(0);
    }

    @Test
    void aRecursionThatOverflowsTheStackLeavesTheCacheWorking() {
        try (Shop shop = new Shop(Shop.Kind.CLASS_PROXY, "lru.defaults.max-load-wait=1h")) {
            assertThatThrownBy(() -> descend(shop, 1_000_000)).isInstanceOf(StackOverflowError.class);

            assertThat(elsewhere(() -> shop.prices.label(1, () -> shop.prices.price(999_999, () -> "loaded"))))
                    .isEqualTo("loaded");
            shop.prices.evict(999_999);
            assertThat(shop.keys("labels")).isEmpty();
        }
    }

    @Test
    void tagsLeaveWithTheirEntriesForAnyCause() {
        Shop shop = shop("lru.defaults.capacity=10");
        for (int id = 0; id < 1_000; id++) {
            Form.PLAIN.get(shop, Ask.of(id, "tag:" + id).livingFor(id % 2 == 0 ? "1m" : null), "value");
        }
        assertThat(Engines.labels(shop.lru("prices"))).isEqualTo(20);

        shop.clock.advance(Duration.ofMinutes(1));
        assertThat(Engines.labels(shop.lru("prices"))).isEqualTo(10);
        shop.prices.evict(999);
        shop.cache("prices").put(997, "untagged");
        shop.manager.evictTag("tag:995");
        assertThat(Engines.labels(shop.lru("prices"))).isEqualTo(4);
    }

    @Test
    void aValueWithTooManyTagsGoesWithAnyTag() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1, IntStream.range(0, 20_000).toArray()), "value");
        assertThat(Engines.labels(shop.lru("prices"))).isOne();

        shop.manager.evictTag("any");

        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void aLargeBulkLoadMayCallTheSingleMethodForEachOfItsKeys() {
        Shop shop = shop("lru.defaults.capacity=100000");
        List<Long> ids = LongStream.rangeClosed(1, 10_000L * SCALE).boxed().toList();

        List<Book> books = elsewhere(() -> shop.books.list(
                ids,
                missing -> Mono.just(missing.stream()
                        .map(id ->
                                shop.books.book(id, () -> new Book(id, "row")).orElseThrow())
                        .toList())));

        assertThat(books.stream().map(Book::id).toList()).isEqualTo(ids);
        assertThat(shop.lru("books").size()).isEqualTo(ids.size());
    }
}

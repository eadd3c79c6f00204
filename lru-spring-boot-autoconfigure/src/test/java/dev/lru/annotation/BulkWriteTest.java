package dev.lru.annotation;

import static dev.lru.annotation.Table.books;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.Books.Book;
import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Shop.Kind;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;

/** {@code @CachePut} and {@code @CacheEvict} with {@code @EachKey}. */
class BulkWriteTest extends Shops {

    private Shop shopWithThreeBooks(Kind kind) {
        Shop shop = shop(kind);
        BulkForm.LIST.get(shop.books, new Table("old"), 1L, 2L, 3L);
        return shop;
    }

    private static List<String> titles(Shop shop) {
        return BulkForm.LIST.get(shop.books, new Table("loaded"), 1L, 2L, 3L).stream()
                .map(Book::title)
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void aPutGetsEveryElementAndStoresEachValue(Kind kind) {
        Shop shop = shopWithThreeBooks(kind);
        Table table = new Table("new");

        assertThat(shop.books.reload(List.of(1L, 2L, 1L), table)).isEqualTo(books("new", 2L, 1L));

        assertThat(table.queries).containsExactly(List.of(1L, 2L, 1L));
        assertThat(titles(shop)).containsExactly("new", "new", "old");
    }

    @Test
    void anElementThatAPutGivesNoOneValueIsEvicted() {
        Shop shop = shopWithThreeBooks(Kind.CLASS_PROXY);
        List<Book> rows = List.of(new Book(2L, "one"), new Book(2L, "another"), new Book(3L, "new"));

        assertThat(shop.books
                        .reloadLater(List.of(1L, 2L, 3L), ids -> Mono.just(rows))
                        .collectList()
                        .block())
                .isEqualTo(rows);

        assertThat(titles(shop)).containsExactly("loaded", "loaded", "new");
    }

    @Test
    void savedObjectsArePutAsTheMethodReturnsThem() {
        Shop shop = shopWithThreeBooks(Kind.CLASS_PROXY);
        List<Book> given = List.of(new Book(1L, "same"), new Book(null, "new"), new Book(1L, "same"));
        List<Book> saved = List.of(given.get(0), new Book(2L, "new"), given.get(0));

        assertThat(shop.books.saveAll(given, books -> saved)).isSameAs(saved);

        assertThat(titles(shop)).containsExactly("same", "new", "old");
    }

    @Test
    void aPutThatFailsForOneElementLeavesNoOtherOld() {
        Shop shop = shopWithThreeBooks(Kind.CLASS_PROXY);
        List<Book> books = List.of(new Book(1L, ""), new Book(2L, "new"));

        assertThatThrownBy(() -> shop.books.saveAll(books, same -> same))
                .isInstanceOf(StringIndexOutOfBoundsException.class);

        assertThat(titles(shop)).containsExactly("loaded", "loaded", "old");
    }

    @ParameterizedTest
    @EnumSource
    void anEvictTakesEachElementAndItsConditionSeesTheResult(Kind kind) {
        Shop shop = shopWithThreeBooks(kind);

        shop.books.deleteAll(List.of(1L), () -> 0);
        assertThat(shop.keys("books")).containsExactly(1L, 2L, 3L);
        assertThat(shop.books.deleteAll(List.of(1L, 3L), () -> 2)).isEqualTo(2);
        assertThat(shop.keys("books")).containsExactly(2L);
    }

    @Test
    void aReactiveEvictWaitsForItsPublisher() {
        Shop shop = shopWithThreeBooks(Kind.CLASS_PROXY);

        Mono<Void> delete = shop.books.deleteLater(books("old", 1L, 2L));
        assertThat(shop.keys("books")).hasSize(3);
        delete.block();

        assertThat(shop.keys("books")).containsExactly(3L);
    }

    @Test
    void anEarlyEvictComesBeforeTheMethodAndAgainAfterIt() {
        Shop shop = shopWithThreeBooks(Kind.CLASS_PROXY);

        shop.books.deleteEarly(
                List.of(1L, 2L),
                () -> assertThat(elsewhere(() -> titles(shop))).containsExactly("loaded", "loaded", "old"));

        assertThat(shop.keys("books")).containsExactly(3L);
    }

    @Test
    void anEvictThatNamesNoElementIsMadeEvenIfThereIsNone() {
        Shop shop = shopWithThreeBooks(Kind.CLASS_PROXY);
        for (List<Long> ids : List.of(List.<Long>of(), List.of(1L))) {
            shop.prices.page("fiction", () -> "old");
            Form.PLAIN.get(shop, Ask.of("count", "shelves"), "old");
            Form.PLAIN.get(shop, Ask.of("first", "book:1"), "old");

            shop.books.restock("fiction", ids);

            assertThat(shop.keys("pages")).isEmpty();
            assertThat(shop.keys("prices")).isEqualTo(ids.isEmpty() ? List.of("first") : List.of());
            assertThat(shop.keys("books")).hasSize(3 - ids.size());
        }
    }

    static class Unbuildable {

        @Cacheable("sorted")
        public SortedMap<Long, Book> sorted(@EachKey List<Long> ids) {
            return null;
        }

        @Cacheable("queued")
        public Map<Long, Book> queued(@EachKey Queue<Long> ids) {
            return null;
        }
    }

    @Test
    void aCollectionThatTheCacheCannotMakeIsRefused() {
        assertThatThrownBy(() -> Shop.start(List.of(Unbuildable.class), "logging.level.org.springframework.boot=off"))
                .hasMessageContainingAll("cannot make a SortedMap in the order asked", "cannot make a Queue");

        try (ConfigurableApplicationContext unchecked =
                Shop.start(List.of(Unbuildable.class), "lru.audit.enabled=false")) {
            assertThatThrownBy(() -> unchecked.getBean(Unbuildable.class).sorted(List.of(1L)))
                    .hasMessageContainingAll("sorted", "returns a SortedMap", "Declare the result as a Map");
        }
    }
}

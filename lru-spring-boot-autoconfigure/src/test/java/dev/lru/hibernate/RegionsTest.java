package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.List;
import java.util.Map;
import org.hibernate.cache.CacheException;
import org.junit.jupiter.api.Test;

class RegionsTest extends OnTwoShops {

    @Test
    void everyKindOfDataIsReadFromTheDatabaseOnce() {
        List<Runnable> reads = List.of(
                () -> assertThat(here.idOf("login1")).isEqualTo(1),
                () -> assertThat(here.title(1)).isEqualTo("old"),
                () -> assertThat(here.cents(1)).isEqualTo(100),
                () -> assertThat(here.country(1)).isEqualTo("old"),
                () -> assertThat(here.tags(1)).containsExactly("old"),
                () -> assertThat(here.booksBy(1)).containsExactly(1L),
                () -> assertThat(here.titles()).containsExactly("old", "old"));

        assertThat(reads).map(here::statementsOf).allMatch(statements -> statements > 0);
        assertThat(reads).map(here::statementsOf).containsOnly(0L);
        assertThat(toThere.isEmpty()).as("loads tell nobody").isTrue();
    }

    @Test
    void aRegionIsACacheInExactOrderWhoseKeysAreTheIds() {
        List.of(1L, 2L, 1L).forEach(here::title);

        assertThat(here.manager().getCacheNames())
                .containsExactlyInAnyOrder(
                        BOOKS,
                        AUTHORS,
                        AUTHORS + ".tags",
                        AUTHORS + ".books",
                        AUTHORS + "##NaturalId",
                        Board.class.getName(),
                        Board.class.getName() + ".notices",
                        Notice.class.getName(),
                        "reference",
                        Shop.QUERIES);
        assertThat(here.region(BOOKS).oldestFirst()).containsExactly(2L, 1L);
        assertThat(here.region(BOOKS).stats().hits()).isEqualTo(1);
        assertThat(here.region(BOOKS).stats().misses()).isEqualTo(2);
        assertThat(here.region(AUTHORS + "##NaturalId").oldestFirst()).containsExactlyInAnyOrder("login1", "login2");
    }

    @Test
    void aCommitStoresWhatItInsertedOrUpdated() {
        here.rename(1, "new");
        here.sessions().inTransaction(session -> session.persist(new Book(3, "third", null)));

        assertThat(here.statementsOf(
                        () -> assertThat(List.of(here.title(1), here.title(3))).containsExactly("new", "third")))
                .isZero();
    }

    @Test
    void theLastOfSeveralChangesInATransactionIsStored() {
        here.sessions().inTransaction(session -> {
            Book book = new Book(3, "first", null);
            session.persist(book);
            for (String title : List.of("second", "last")) {
                session.flush();
                book.title = title;
            }
        });

        assertThat(here.statementsOf(() -> assertThat(here.title(3)).isEqualTo("last")))
                .isZero();
    }

    @Test
    void aNonstrictRowIsReadBackAfterAnUpdate() {
        here.sessions().inTransaction(session -> session.find(Price.class, Price.id(1)).cents = 200);

        assertThat(here.statementsOf(() -> assertThat(here.cents(1)).isEqualTo(200)))
                .isEqualTo(1);
    }

    @Test
    void aReadOnlyEntityCanBeDeletedButNotUpdated() {
        assertThatException()
                .isThrownBy(() -> here.sessions().inTransaction(session -> session.find(Country.class, 1L).name = "x"))
                .withStackTraceContaining("Country is cached as read-only");
        assertThat(here.country(1)).isEqualTo("old");

        here.sessions().inTransaction(session -> session.remove(session.find(Country.class, 1L)));
        assertThat(here.country(1)).isNull();
    }

    @Test
    void aChangedNaturalIdIsFoundOnlyByItsNewValue() {
        here.idOf("login1");
        here.sessions().inTransaction(session -> session.find(Author.class, 1L).login = "new");

        assertThat(here.idOf("login1")).isNull();
        assertThat(here.idOf("new")).isEqualTo(1);
    }

    @Test
    void aQueryOutlastsChangesToOtherTablesOnly() {
        here.titles();
        here.sessions().inTransaction(session -> session.find(Price.class, Price.id(1)).cents = 200);
        assertThat(here.statementsOf(here::titles)).isZero();

        here.rename(2, "new");
        assertThat(here.titles()).containsExactly("old", "new");
        assertThat(here.statementsOf(here::titles)).isZero();
    }

    @Test
    void anInverseCollectionFollowsItsOwningSideUnlessThatIsTurnedOff() {
        try (LruCacheManager manager = new LruCacheManager()) {
            Shop turnedOff = start(manager, Map.of("hibernate.cache.auto_evict_collection_cache", false));
            here.booksBy(1);
            here.sessions()
                    .inTransaction(session -> session.persist(new Book(3, "third", session.find(Author.class, 1L))));
            assertThat(here.booksBy(1)).containsExactly(1L, 3L);

            turnedOff.booksBy(1);
            turnedOff
                    .sessions()
                    .inTransaction(session -> session.persist(new Book(4, "fourth", session.find(Author.class, 1L))));
            assertThat(turnedOff.booksBy(1)).containsExactly(1L, 3L);
            turnedOff.sessions().close();
        }
    }

    @Test
    void jpasOwnCacheMethodsReachTheRegionsEverywhere() {
        List.of(here, there).forEach(shop -> List.of(1L, 2L).forEach(shop::title));
        assertThat(here.sessions().getCache().contains(Book.class, 1L)).isTrue();

        here.sessions().getCache().evict(Book.class, 1L);
        toThere.deliver();
        assertThat(here.sessions().getCache().contains(Book.class, 1L)).isFalse();
        assertThat(there.region(BOOKS).oldestFirst()).containsExactly(2L);

        here.sessions().getCache().evictAllRegions();
        toThere.deliver();
        assertThat(there.regions()).map(Lru::size).containsOnly(0);
    }

    @Test
    void refusesAValueThatTheApplicationPutIntoARegion() {
        here.manager().getCache(BOOKS).put(1L, "a title");

        assertThatException()
                .isThrownBy(() -> here.title(1))
                .isInstanceOf(CacheException.class)
                .withMessageContainingAll(BOOKS, "Rename its cache");
    }

    @Test
    void aWeightBoundCountsWhatTheEntriesHold() {
        String text = "x".repeat(250);
        here.jdbc().update("update book set title = ?", text);
        here.jdbc().update("update author_tags set tags = ?", text);
        List<String> names = List.of(BOOKS, AUTHORS + ".tags", Shop.QUERIES);

        try (LruCacheManager manager = new LruCacheManager((name, builder) -> builder.maxWeight(1 << 20))) {
            Shop shop = start(manager, Map.of());
            shop.title(1);
            shop.tags(1);
            shop.titles();

            assertThat(names)
                    .map(name -> shop.region(name).weight())
                    .allSatisfy(bytes -> assertThat(bytes).isBetween(300L, 2_000L));
            shop.sessions().close();
            assertThat(shop.regions()).map(Lru::size).containsOnly(0);
        }
    }
}

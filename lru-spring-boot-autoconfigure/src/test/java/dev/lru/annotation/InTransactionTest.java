package dev.lru.annotation;

import static dev.lru.annotation.Table.books;
import static dev.lru.freshness.Work.PATIENCE;
import static dev.lru.freshness.Work.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;

import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Shop.Kind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** Derived, tagged and bulk entries keep the rules for transactions. */
class InTransactionTest extends Shops {

    private static final Ask PRICE = Ask.of(1, "a");

    enum Write {
        EVICT(shop -> shop.prices.evict(1)),
        PUT(shop -> shop.prices.put(PRICE, () -> "new")),
        CLEAR(shop -> shop.prices.clear()),
        TAG(shop -> shop.prices.evictTags("a", () -> {})),
        EARLY_TAG(shop -> shop.prices.evictTagsEarly("a", () -> {})),
        MANAGERS_TAG(shop -> shop.manager.evictTag("a"));

        final Consumer<Shop> action;

        Write(Consumer<Shop> action) {
            this.action = action;
        }
    }

    static Stream<Arguments> kindsAndWrites() {
        return pairs(new Kind[] {Kind.CLASS_PROXY, Kind.DECORATED}, Write.values());
    }

    private static String label(Shop shop, String row) {
        return shop.prices.label(1, () -> Form.PLAIN.get(shop, PRICE, row));
    }

    @ParameterizedTest
    @MethodSource("kindsAndWrites")
    void aTransactionSeesItsOwnWriteAndTheOthersSeeItAfterTheCommit(Kind kind, Write write) {
        Shop shop = shop(kind);
        label(shop, "old");

        shop.commit(status -> {
            write.action.accept(shop);
            assertThat(elsewhere(() -> label(shop, "old"))).isEqualTo("old");
            assertThat(shop.keys("labels")).containsExactly(1);
            assertThat(label(shop, "new")).isEqualTo("new");
            assertThat(elsewhere(() -> label(shop, "old"))).isEqualTo("old");
        });

        assertThat(label(shop, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("kindsAndWrites")
    void nothingComputedFromARolledBackWriteIsKept(Kind kind, Write write) {
        Shop shop = shop(kind);
        Runnable undone = () -> {
            write.action.accept(shop);
            assertThat(label(shop, "new")).isEqualTo("new");
        };

        shop.rollBack(undone);
        assertThat(label(shop, "old")).isEqualTo("old");

        shop.commit(status -> {
            shop.rollBack(PROPAGATION_NESTED, undone);
            assertThat(label(shop, "old")).isEqualTo("old");
        });
        assertThat(label(shop, "old")).isEqualTo("old");
    }

    @ParameterizedTest
    @EnumSource
    void aWriteOutdatesWhatItsTransactionLoadedBefore(Write write) {
        Shop shop = shop();

        shop.commit(status -> {
            label(shop, "old");
            write.action.accept(shop);
            assertThat(label(shop, "new")).isEqualTo("new");
        });

        assertThat(label(shop, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatWaitsForItsCommitLosesToAnotherThreadsWrite(Write write) {
        Shop shop = shop();

        shop.commit(status -> {
            label(shop, "old");
            result(start(() -> {
                write.action.accept(shop);
                return null;
            }));
        });

        assertThat(label(shop, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource
    void aLoadLosesToAWriteSinceItsTransactionBegan(Write write) {
        Shop shop = shop();

        shop.commit(status -> {
            result(start(() -> {
                write.action.accept(shop);
                return null;
            }));
            label(shop, "from the snapshot");
        });

        assertThat(shop.keys("labels")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void whatACommitPublishesKeepsItsTagsAndDependencies(Write write) {
        Shop shop = shop();
        shop.commit(status -> {
            Form.PLAIN.get(shop, PRICE, "old");
            label(shop, "unused");
            assertThat(shop.keys("labels")).isEmpty();
        });
        assertThat(shop.keys("labels")).containsExactly(1);

        write.action.accept(shop);

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void aPutAfterItsOwnTransactionsTagEvictIsKept() {
        Shop shop = shop();

        shop.commit(status -> {
            shop.prices.put(Ask.of("before", "a"), () -> "new");
            shop.manager.evictTag("a");
            shop.prices.put(Ask.of("after", "a"), () -> "new");
        });

        assertThat(shop.keys("prices")).containsExactly("after");
    }

    @Test
    void aValueComputedAroundARollbackIsNotKept() {
        Shop shop = shop();

        shop.prices.page(1, () -> {
            shop.rollBack(() -> label(shop, "undone"));
            return "undone";
        });

        assertThat(shop.keys("pages")).isEmpty();
    }

    @Test
    void aFailingMethodEvictsItsTagsIfItsChangeMayStillCommit() {
        Shop shop = shop();
        label(shop, "old");

        shop.commit(status -> assertThatThrownBy(() -> shop.prices.evictTags("a", () -> {
                    throw new IllegalStateException("caught by the caller");
                }))
                .hasMessage("caught by the caller"));

        assertThat(shop.keys("labels")).isEmpty();
    }

    private static Mono<String> labelLater(Shop shop, String row) {
        return Mono.defer(() ->
                shop.prices.labelLater(1, Mono.defer(() -> Form.MONO.call(shop, PRICE, () -> Mono.just(row)))));
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASS_PROXY", "DECORATED"})
    void aReactiveTransactionSeesItsOwnEvictAndRepeatsItAtTheEnd(Kind kind) {
        Shop shop = shop(kind);
        for (Mono<Void> evict : List.of(shop.prices.evictLater(1), shop.prices.evictTagsLater("a", Mono.empty()))) {
            shop.empty();
            Mono<String> meanwhile =
                    Mono.fromFuture(() -> start(() -> labelLater(shop, "old").block()));

            String own = shop.inReactiveTransaction(evict.then(meanwhile).then(labelLater(shop, "new")))
                    .block(PATIENCE);

            assertThat(own).isEqualTo("new");
            assertThat(labelLater(shop, "new").block()).isEqualTo("new");
        }
    }

    @Test
    void aReactiveRollbackLeavesNoDerivedOrBulkEntry() {
        Shop shop = shop();
        Mono<?> work = labelLater(shop, "undone").then(shop.books.mono(List.of(1L), new Table("undone")));

        shop.inReactiveTransaction(work.then(Mono.error(new IllegalStateException())))
                .onErrorComplete()
                .block(PATIENCE);
        assertThat(shop.keys("labels")).isEmpty();
        assertThat(shop.keys("books")).isEmpty();

        shop.inReactiveTransaction(labelLater(shop, "kept").then(shop.books.mono(List.of(1L), new Table("kept"))))
                .block(PATIENCE);
        assertThat(shop.keys("labels")).containsExactly(1);
        assertThat(shop.keys("books")).containsExactly(1L);
    }

    @Test
    void aReactiveTransactionsBulkReadSkipsTheHitsThatItHasEvicted() {
        Shop shop = shop();
        BulkForm.FLUX.get(shop.books, new Table("old"), 1L, 2L);
        Table table = new Table("new");

        Mono<List<Books.Book>> work = shop.books
                .deleteLater(books("old", 1L))
                .then(shop.books.flux(List.of(1L, 2L, 3L), table).collectList());

        assertThat(shop.inReactiveTransaction(work).block(PATIENCE))
                .extracting(Books.Book::title)
                .containsExactly("new", "old", "new");
        assertThat(table.queries).containsExactly(List.of(1L, 3L));
    }

    @ParameterizedTest
    @EnumSource
    void aBulkLoadIsItsTransactionsOwnUntilTheCommit(BulkForm form) {
        Shop shop = shop();
        shop.rollBack(() -> form.get(shop.books, new Table("undone"), 1L, 2L));
        Table table = new Table("kept");

        shop.commit(status -> {
            form.get(shop.books, table, 1L, 2L);
            assertThat(form.get(shop.books, table, 2L, 3L)).isEqualTo(books("kept", 2L, 3L));
            assertThat(shop.keys("books")).isEmpty();
        });

        assertThat(table.queries).containsExactly(List.of(1L, 2L), List.of(3L));
        assertThat(shop.keys("books")).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void bulkWritesAreSeenByTheirTransactionAndUndoneByARollback() {
        Shop shop = shop();
        Table old = new Table("old");

        shop.rollBack(() -> {
            shop.books.saveAll(books("saved", 1L), books -> books);
            shop.books.deleteAll(List.of(2L), () -> 1);
            elsewhere(() -> BulkForm.LIST.get(shop.books, old, 1L, 2L, 3L));
            assertThat(BulkForm.LIST.get(shop.books, new Table("own"), 1L, 2L, 3L))
                    .extracting(Books.Book::title)
                    .containsExactly("saved", "own", "old");
        });

        assertThat(shop.keys("books")).containsExactly(3L);
    }

    @Test
    void getAllKeepsTheSameRules() {
        Shop shop = shop();
        shop.rollBack(() -> shop.cache("books").getAll(List.of(1L), ids -> BulkForm.byId(books("undone", 1L))));

        shop.commit(status -> {
            shop.cache("books").put(2L, "own");
            assertThat(shop.cache("books").<Long, Object>getAll(List.of(1L, 2L), ids -> {
                        assertThat(ids).containsExactly(1L);
                        return BulkForm.byId(books("kept", 1L));
                    }))
                    .containsEntry(2L, "own");
            assertThat(shop.keys("books")).isEmpty();
        });

        assertThat(shop.keys("books")).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void aReadOnlyLoadLosesToAnEvictIfSinceItsTransactionBegan() {
        Shop shop = shop();
        TransactionTemplate reading = new TransactionTemplate(shop.context.getBean(JdbcTransactionManager.class));
        reading.setReadOnly(true);

        reading.executeWithoutResult(status -> {
            result(CompletableFuture.runAsync(() -> shop.cache("prices").evictIf(key -> key.equals(1))));
            shop.prices.price(1, () -> "old");
            shop.prices.price(2, () -> "untouched");
        });

        assertThat(shop.keys("prices")).containsExactly(2);
    }

    @Test
    void anEvictAtTheCallIsRepeatedWhenItsSubscribersTransactionEnds() {
        Shop shop = shop();
        Mono<String> loadBack = Mono.fromCallable(() -> elsewhere(() -> shop.prices.price(1, () -> "old")));

        shop.inReactiveTransaction(shop.prices.evictAtTheCall(1).then(loadBack)).block();

        assertThat(shop.keys("prices")).isEmpty();
    }
}

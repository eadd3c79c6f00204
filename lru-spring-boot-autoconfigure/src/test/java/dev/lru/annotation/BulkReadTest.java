package dev.lru.annotation;

import static dev.lru.annotation.Table.books;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lru.annotation.Books.Book;
import dev.lru.annotation.Books.Query;
import dev.lru.annotation.Shop.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** {@code @Cacheable} with {@code @EachKey}. */
class BulkReadTest extends Shops {

    private final Table table = new Table("row");

    static Stream<Arguments> kindsAndForms() {
        return pairs(Kind.values(), BulkForm.values());
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void theMethodGetsOnlyTheMissingElementsAndTheResultIsInTheOrderAsked(Kind kind, BulkForm form) {
        Shop shop = shop(kind);
        shop.books.book(2, () -> new Book(2L, "row"));

        assertThat(form.get(shop.books, table, 1L, 3L, 2L, 4L)).isEqualTo(books("row", 1L, 3L, 2L, 4L));
        assertThat(form.get(shop.books, table, 4L, 1L)).isEqualTo(books("row", 4L, 1L));
        shop.books.evict(1);
        assertThat(form.get(shop.books, table, 4L, 1L)).isEqualTo(books("row", 4L, 1L));

        assertThat(table.queries).containsExactly(List.of(1L, 3L, 4L), List.of(1L));
        assertThat(shop.books.book(3, () -> null)).contains(new Book(3L, "row"));
        assertThat(shop.lru("books").stats().misses()).isEqualTo(5);
        assertThat(shop.lru("books").stats().hits()).isEqualTo(5);
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void anIdWithNoRowIsRememberedForBulkMethodsAlone(Kind kind, BulkForm form) {
        Shop shop = shop(kind);
        shop.books.book(-2, () -> null);

        assertThat(form.get(shop.books, table, -1L, 1L)).isEqualTo(books("row", 1L));
        assertThat(form.get(shop.books, table, -1L, -2L, 1L)).isEqualTo(books("row", 1L));
        assertThat(form.get(shop.books, table, -1L)).isEmpty();

        assertThat(table.queries).hasSize(1);
        assertThat(shop.books.book(-1, () -> new Book(-1L, "loaded"))).contains(new Book(-1L, "loaded"));
    }

    @ParameterizedTest
    @EnumSource
    void anEmptyInputGoesToTheMethod(BulkForm form) {
        Shop shop = shop();

        assertThat(form.get(shop.books, ids -> Mono.just(books("all", 1L)))).isEqualTo(books("all", 1L));

        assertThat(shop.keys("books")).isEmpty();
    }

    /** How methods answer duplicates and ids with no row. Each keeps the order asked, so results can be compared. */
    enum Style {
        DISTINCT(ids -> ids.stream().distinct().filter(id -> id > 0).map(Style::row)),
        LOOP(ids -> ids.stream().filter(id -> id > 0).map(Style::row)),
        BY_POSITION(ids -> ids.stream().map(id -> id > 0 ? row(id) : null)),
        SEVERAL_ROWS(ids -> ids.stream()
                .distinct()
                .filter(id -> id > 0)
                .flatMap(id -> id % 2 == 0 ? Stream.of(row(id), new Book(id, "second")) : Stream.of(row(id))));

        private final Function<Collection<Long>, Stream<Book>> rows;

        Style(Function<Collection<Long>, Stream<Book>> rows) {
            this.rows = rows;
        }

        private static Book row(long id) {
            return new Book(id, "row");
        }
    }

    @ParameterizedTest
    @EnumSource
    void randomCallsGiveWhatTheUncachedMethodGives(Style style) {
        Books uncached = new Books.Bean();
        List<Long> asked = new ArrayList<>();
        Query query = ids -> Mono.just(style.rows.apply(ids).toList()).doOnNext(rows -> asked.addAll(ids));
        // A method's habits are learnt once, so each style needs an application of its own.
        try (Shop shop = new Shop(Kind.CLASS_PROXY)) {
            shop.books.book(-1, () -> null);
            Random random = new Random(15);
            for (int call = 0; call < 300; call++) {
                List<Long> ids = call == 0
                        ? List.of(-1L)
                        : call == 1
                                ? List.of(2L, 2L)
                                : random.longs(random.nextInt(6), -2, 6).boxed().toList();
                BulkForm form = call < 2 || random.nextBoolean() ? BulkForm.LIST : BulkForm.MONO;
                assertThat(form.call(shop.books, ids, query).block())
                        .as("%s of %s", form, ids)
                        .containsExactlyInAnyOrderElementsOf(uncached.list(ids, query))
                        .matches(rows -> style == Style.SEVERAL_ROWS || rows.equals(uncached.list(ids, query)));
                shop.books.evict(random.nextInt(-2, 12));
            }
            List<Long> ids = List.of(1L, -1L, 1L, 3L, -1L);
            shop.books.list(ids, query);
            asked.clear();

            shop.books.list(ids, query);

            assertThat(asked).isEmpty();
            shop.assertTidy();
        }
    }

    @Test
    void aMapKeepsItsWayOfShowingAnIdWithNoRow() {
        Shop shop = shop();
        shop.books.book(-1, () -> null);
        Function<List<Long>, Map<Long, Book>> nulls = ids -> {
            Map<Long, Book> rows = new HashMap<>();
            ids.forEach(id -> rows.put(id, null));
            return rows;
        };
        Function<List<Long>, Map<Long, Optional<Book>>> optionals = ids -> ids.stream()
                .collect(Collectors.toMap(
                        id -> id, id -> Optional.of(new Book(id, "row")).filter(book -> id > 0)));

        for (int round = 0; round < 2; round++) {
            assertThat(shop.books.anyMap(List.of(-1L), nulls)).containsExactly(entry(-1L, null));
            assertThat(shop.books.optionals(List.of(1L, -1L), optionals))
                    .containsExactly(entry(1L, Optional.of(new Book(1L, "row"))), entry(-1L, Optional.empty()));
        }
        assertThat(shop.books.book(1, () -> null)).contains(new Book(1L, "row"));
    }

    @Test
    void aMethodThatReturnsNothingForNoRowsLosesNoHit() {
        Shop shop = shop();
        BulkForm.LIST.get(shop.books, table, 1L);

        assertThat(shop.books.list(List.of(1L, -1L), ids -> Mono.empty())).isEqualTo(books("row", 1L));
        assertThat(BulkForm.MONO.get(shop.books, ids -> Mono.empty(), 1L, -1L)).isEqualTo(books("row", 1L));
        assertThat(shop.books.list(List.of(-1L), ids -> Mono.empty())).isNull();
        assertThat(BulkForm.MONO.get(shop.books, ids -> Mono.empty(), -1L)).isNull();
        assertThat(shop.books.noFuture(List.of(1L, -1L))).isNull();
        assertThat(shop.keys("books")).containsExactly(1L);
    }

    @Test
    void aRowUnderAnotherSpellingIsReturnedOnceAndItsKeyIsNotRememberedAsAbsent() {
        Shop shop = shop();
        Function<List<String>, List<Book>> ignoringCase = titles -> books("Emma", 1L);

        assertThat(shop.books.byTitle(List.of("emma"), ignoringCase)).isEqualTo(books("Emma", 1L));
        shop.books.byTitle(List.of("Emma"), ignoringCase);
        assertThat(shop.books.byTitle(List.of("Emma", "emma"), ignoringCase)).isEqualTo(books("Emma", 1L));

        assertThat(shop.keys("titles")).containsExactly("Emma");
    }

    @Test
    void aSetKeepsItsOrderAndAnIterableIsReadOnce() {
        Shop shop = shop();
        BulkForm.LIST.get(shop.books, new Table("row"), 2L);
        SortedSet<Long> descending = new TreeSet<>(Comparator.reverseOrder());
        descending.addAll(List.of(1L, 2L, 3L));

        assertThat(shop.books.set(descending, table)).containsExactlyElementsOf(books("row", 3L, 2L, 1L));
        assertThat(shop.books.sync(Stream.of(1L, 4L)::iterator, table)).isEqualTo(books("row", 1L, 4L));

        assertThat(table.queries).containsExactly(List.of(3L, 1L), List.of(4L));
    }

    @ParameterizedTest
    @EnumSource
    void otherArgumentsArePartOfEachDefaultKey(Kind kind) {
        Shop shop = shop(kind);
        shop.books.translated("Welsh", 1);

        assertThat(shop.books.translated("Welsh", List.of(1L, 2L)))
                .extracting(Book::title)
                .containsExactly("one in Welsh", "many in Welsh");
        assertThat(shop.books.translated("Welsh", 2).title()).isEqualTo("many in Welsh");
        assertThat(shop.books.translated("Irish", List.of(1L))).isEqualTo(books("many in Irish", 1L));
    }

    @Test
    void conditionAndUnlessHoldForEachElement() {
        Shop shop = shop();
        BulkForm.LIST.get(shop.books, new Table("cached"), 2L);

        assertThat(shop.books.picky(
                        List.of(1L, 2L, 3L),
                        ids -> Mono.just(List.of(new Book(1L, "draft"), new Book(2L, "row"), new Book(3L, "row")))))
                .extracting(Book::title)
                .containsExactly("draft", "row", "row");

        assertThat(shop.keys("books")).containsExactly(2L, 3L);
        assertThat(shop.lru("books").peek(2L)).isEqualTo(new Book(2L, "cached"));
    }

    @Test
    void soDoTagsAndLifetimes() {
        Shop shop = shop();
        shop.books.tagged(List.of(1L, 2L, 3L, -1L), table);

        shop.manager.evictTag("book:2");
        shop.clock.advance(ofMinutes(1));
        assertThat(shop.keys("books")).containsExactly(3L, -1L);
        shop.manager.evictTag("title:row");
        assertThat(shop.keys("books")).containsExactly(-1L);
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void aValueGoesWithEachElementThatItRead(Kind kind, BulkForm form) {
        Shop shop = shop(kind);
        for (long evicted : List.of(1L, 2L, -1L)) {
            shop.empty();
            form.get(shop.books, table, 1L);
            shop.prices.page(1, () -> form.get(shop.books, table, 1L, 2L, -1L).toString());
            shop.books.evict(3);
            assertThat(shop.keys("pages")).containsExactly(1);

            shop.books.evict(evicted);

            assertThat(shop.keys("pages")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MONO", "FLUX"})
    void soDoesOneInAReactiveChain(BulkForm form) {
        Shop shop = shop();
        for (List<Long> ids : List.of(List.of(1L), List.of(1L, 2L), List.of(2L, 1L))) {
            form.get(shop.books, table, 1L);
            Mono<String> label = Mono.defer(() -> form.call(shop.books, ids, table))
                    .subscribeOn(Schedulers.parallel())
                    .map(Object::toString);
            shop.prices.labelLater(1, label).block();
            assertThat(shop.keys("labels")).containsExactly(1);

            shop.books.evict(ids.get(0));

            assertThat(shop.keys("labels")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyElementGoesWithWhatTheMethodRead(BulkForm form) {
        Shop shop = shop();
        form.get(shop.books, ids -> new Table(shop.prices.price("rate", () -> "old")).apply(ids), 1L, 2L);

        shop.prices.evict("rate");

        assertThat(shop.keys("books")).isEmpty();
    }
}

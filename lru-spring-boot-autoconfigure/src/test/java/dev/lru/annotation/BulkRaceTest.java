package dev.lru.annotation;

import static dev.lru.annotation.Table.books;
import static dev.lru.freshness.Work.start;
import static dev.lru.freshness.Work.until;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.Books.Book;
import dev.lru.annotation.Books.Query;
import dev.lru.annotation.Shop.Kind;
import dev.lru.core.internal.Engines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.EmptyResultDataAccessException;
import reactor.core.publisher.Mono;

/** Bulk loads beside evicts, other loads and a failing source. */
class BulkRaceTest extends Shops {

    private static final Query DOWN = ids -> Mono.error(new IllegalStateException("down"));

    private final Table first = new Table("first");
    private final Table second = new Table("second");
    private final Pause pause = new Pause();

    private Shop shop(Kind kind) {
        return shop(
                kind,
                "lru.defaults.max-load-wait=1h",
                "lru.defaults.expire-after-write=1m",
                "lru.defaults.stale-if-error=1h");
    }

    private static void awaitWaiters(Shop shop, int count) {
        until(() -> Engines.waiters(shop.lru("books")) == count);
    }

    @ParameterizedTest
    @EnumSource
    void anEvictDuringTheLoadVoidsThatKeyAlone(BulkForm form) {
        Shop shop = shop(Kind.CLASS_PROXY);
        CompletableFuture<List<Book>> late =
                pause.reachedBy(() -> form.get(shop.books, first.after(pause), 1L, 2L, 3L));

        shop.books.evict(2);
        pause.release();

        assertThat(result(late)).isEqualTo(books("first", 1L, 2L, 3L));
        assertThat(shop.keys("books")).containsExactly(1L, 3L);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASS_PROXY", "DECORATED"})
    void anOverlappingCallLoadsItsOwnKeysAndWaitsForTheOthers(Kind kind) {
        Shop shop = shop(kind);
        CompletableFuture<List<Book>> one =
                pause.reachedBy(() -> BulkForm.MAP.get(shop.books, first.after(pause), 1L, 2L));
        CompletableFuture<List<Book>> other = start(() -> BulkForm.LIST.get(shop.books, second, 2L, 3L));
        CompletableFuture<Optional<Book>> single = start(() -> shop.books.book(1, () -> null));
        until(() -> shop.keys("books").contains(3L));
        awaitWaiters(shop, 2);

        pause.release();

        assertThat(result(one)).isEqualTo(books("first", 1L, 2L));
        assertThat(result(other)).containsExactly(new Book(2L, "first"), new Book(3L, "second"));
        assertThat(result(single)).contains(new Book(1L, "first"));
        assertThat(second.queries).containsExactly(List.of(3L));
    }

    @ParameterizedTest
    @EnumSource(names = {"MAP", "SYNC", "MONO", "FLUX"})
    void aCallWhoseKeysAreAllBeingLoadedRunsNoQuery(BulkForm form) {
        Shop shop = shop(Kind.CLASS_PROXY);
        CompletableFuture<List<Book>> one = pause.reachedBy(() -> form.get(shop.books, first.after(pause), 1L, 2L, 3L));
        CompletableFuture<List<Book>> other = start(() -> form.get(shop.books, second, 3L, 1L));
        awaitWaiters(shop, 2);

        pause.release();

        assertThat(result(one)).hasSize(3);
        assertThat(result(other)).isEqualTo(books("first", 3L, 1L));
        assertThat(second.queries).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"MAP", "SYNC", "MONO", "FLUX"})
    void ifTheOtherLoadFailsTheCallLoadsThoseKeysItself(BulkForm form) {
        Shop shop = shop(Kind.CLASS_PROXY);
        CompletableFuture<List<Book>> one =
                pause.reachedBy(() -> form.get(shop.books, ids -> pause.then(DOWN.apply(ids)), 1L, 2L));
        CompletableFuture<List<Book>> other = start(() -> form.get(shop.books, second, 1L, 2L));
        awaitWaiters(shop, 2);

        pause.release();

        assertThatThrownBy(() -> result(one)).hasMessage("down");
        assertThat(result(other)).isEqualTo(books("second", 1L, 2L));
    }

    @Test
    void aKeyThatIsEvictedWhileItIsWaitedForIsLoadedInASecondCall() {
        Shop shop = shop(Kind.CLASS_PROXY);
        CompletableFuture<List<Book>> one =
                pause.reachedBy(() -> BulkForm.MAP.get(shop.books, first.after(pause), 1L, 2L));
        CompletableFuture<List<Book>> other = start(() -> BulkForm.LIST.get(shop.books, second, 1L, 2L, 3L));
        awaitWaiters(shop, 2);

        shop.books.evict(1);
        pause.release();

        assertThat(result(one)).hasSize(2);
        assertThat(result(other)).extracting(Book::title).containsExactly("second", "first", "second");
        assertThat(second.queries).containsExactly(List.of(3L), List.of(1L));
    }

    @Test
    void callsThatOverlapInAnyOrderLoadEachKeyOnce() {
        Shop shop = shop(Kind.CLASS_PROXY);
        int threads = 6;
        int rounds = 40;
        CyclicBarrier together = new CyclicBarrier(threads);
        List<CompletableFuture<Object>> callers = IntStream.range(0, threads)
                .mapToObj(seed -> start(() -> {
                    Random random = new Random(seed);
                    for (long round = 0; round < rounds; round++) {
                        List<Long> ids = new ArrayList<>(LongStream.rangeClosed(20 * round + 1, 20 * round + 20)
                                .boxed()
                                .toList());
                        Collections.shuffle(ids, random);
                        together.await();
                        assertThat(shop.books.list(ids, first))
                                .extracting(Book::id)
                                .isEqualTo(ids);
                    }
                    return null;
                }))
                .toList();

        callers.forEach(Shops::result);

        assertThat(first.queries.stream().flatMap(List::stream)).hasSize(20 * rounds);
    }

    @Test
    void loadsThatNeedEachOthersKeysEnd() {
        Shop shop = shop(Kind.CLASS_PROXY);
        CyclicBarrier bothLoading = new CyclicBarrier(2);
        List<CompletableFuture<List<Book>>> callers = Stream.of(0L, 10L)
                .map(base -> start(() -> shop.books.list(
                        List.of(base + 1, base + 2),
                        ids -> Mono.fromCallable(bothLoading::await)
                                .map(ready -> shop.books.list(List.of(11 - base, 12 - base), second))
                                .then(first.apply(ids)))))
                .toList();

        assertThat(callers).allSatisfy(caller -> assertThat(result(caller)).hasSize(2));
    }

    @ParameterizedTest
    @EnumSource
    void oldValuesStandInIfEveryMissingKeyHasOne(BulkForm form) {
        Shop shop = shop(Kind.CLASS_PROXY);
        form.get(shop.books, first, 1L, 2L);
        shop.clock.advance(ofMinutes(1));
        form.get(shop.books, second, 3L);

        assertThat(form.get(shop.books, DOWN, 1L, 3L, 2L))
                .extracting(Book::title)
                .containsExactly("first", "second", "first");
        assertThat(form.get(shop.books, second, 1L, 2L)).as("backing off").isEqualTo(books("first", 1L, 2L));

        shop.clock.advance(ofSeconds(1));
        assertThatThrownBy(() -> form.get(shop.books, DOWN, 1L, 4L)).hasMessage("down");
        assertThat(form.get(shop.books, second, 2L)).isEqualTo(books("second", 2L));
    }

    @ParameterizedTest
    @EnumSource
    void anAnswerReachesTheCallerAndDropsTheOldValues(BulkForm form) {
        Shop shop = shop(Kind.CLASS_PROXY);
        form.get(shop.books, first, 1L, 2L);
        shop.clock.advance(ofMinutes(1));

        assertThatThrownBy(() -> form.get(shop.books, ids -> Mono.error(new EmptyResultDataAccessException(1)), 1L, 2L))
                .isInstanceOf(EmptyResultDataAccessException.class);

        assertThat(shop.keys("books")).isEmpty();
    }

    @Test
    void oldValuesAlsoStandInForKeysThatAnotherCallIsLoading() {
        Shop shop = shop(Kind.CLASS_PROXY);
        BulkForm.LIST.get(shop.books, first, 1L, 2L);
        shop.clock.advance(ofMinutes(1));
        CompletableFuture<List<Book>> slow =
                pause.reachedBy(() -> BulkForm.MAP.get(shop.books, second.after(pause), 1L));

        assertThat(BulkForm.LIST.get(shop.books, DOWN, 1L, 2L)).isEqualTo(books("first", 1L, 2L));

        pause.release();
        assertThat(result(slow)).isEqualTo(books("second", 1L));
    }
}

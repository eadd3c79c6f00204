package dev.lru.annotation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Shop.Kind;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.test.TestClock;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import reactor.core.publisher.Mono;

/** {@code stale-if-error} and {@code refresh-after-write} spare a source that is down, and hide no answer. */
class FailingSourceTest extends Shops {

    private static final Ask KEY = Ask.of(1, "a");
    private static final String[] LENIENT = {"lru.defaults.expire-after-write=1m", "lru.defaults.stale-if-error=1h"};
    private static final String[] REFRESHING = {"lru.defaults.refresh-after-write=1m"};

    private final AtomicInteger attempts = new AtomicInteger();

    static Stream<Arguments> kindsAndForms() {
        return pairs(new Kind[] {Kind.KEEP_RECENT, Kind.DECORATED}, Form.values());
    }

    private Shop withMinuteOldValue(Kind kind, Form form, String... settings) {
        Shop shop = shop(kind, settings);
        form.get(shop, KEY, "old");
        shop.clock.advance(ofMinutes(1));
        return shop;
    }

    private Mono<String> down() {
        return Mono.defer(() -> Mono.error(new IllegalStateException("down " + attempts.incrementAndGet())));
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void aHundredCallsMakeOneAttempt(Kind kind, Form form) {
        for (String[] settings : List.of(LENIENT, REFRESHING)) {
            Shop shop = withMinuteOldValue(kind, form, settings);
            attempts.set(0);

            for (int call = 0; call < 100; call++) {
                assertThat(form.load(shop, KEY, this::down)).isEqualTo("old");
            }

            assertThat(attempts).hasValue(1);
            shop.clock.advance(ofSeconds(1));
            assertThat(form.get(shop, KEY, "new")).isEqualTo("new");
        }
    }

    @Test
    void thePauseDoublesFromASecondToThirtyAndStartsOverAfterASuccess() {
        Shop shop = withMinuteOldValue(Kind.KEEP_RECENT, Form.PLAIN, LENIENT);
        assertThat(secondsOfAttempts(shop, 100)).containsExactly(0, 1, 3, 7, 15, 31, 61, 91);

        shop.clock.advance(ofSeconds(30));
        Form.PLAIN.get(shop, KEY, "old");
        shop.clock.advance(ofMinutes(1));

        assertThat(secondsOfAttempts(shop, 4)).containsExactly(0, 1, 3);
    }

    private List<Integer> secondsOfAttempts(Shop shop, int seconds) {
        List<Integer> times = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            int before = attempts.get();
            Form.PLAIN.load(shop, KEY, this::down);
            if (attempts.get() > before) {
                times.add(second);
            }
            shop.clock.advance(ofSeconds(1));
        }
        return times;
    }

    @ParameterizedTest
    @EnumSource
    void nobodyWaitsForTheNextAttempt(Form form) {
        Shop shop = withMinuteOldValue(Kind.KEEP_RECENT, form, LENIENT);
        form.load(shop, KEY, this::down);
        shop.clock.advance(ofSeconds(1));
        Pause pause = new Pause();
        CompletableFuture<String> retry = form.stall(shop, KEY, pause, Mono.just("new"));

        assertThat(form.get(shop, KEY, "own")).isEqualTo("old");

        pause.release();
        assertThat(result(retry)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void anAnswerReachesTheCallerAndDropsTheEntry(Kind kind, Form form) {
        for (String[] settings : List.of(LENIENT, REFRESHING)) {
            Shop shop = withMinuteOldValue(kind, form, settings);
            RuntimeException deleted = new UsernameNotFoundException("ann");

            assertThatThrownBy(() -> form.load(shop, KEY, () -> Mono.error(deleted)))
                    .isSameAs(deleted);

            assertThatThrownBy(() -> form.load(shop, KEY, this::down)).hasMessageStartingWith("down");
        }
    }

    @Test
    void anOldValueThatIsEvictedByATagOrADependencyNoLongerStandsIn() {
        Shop shop = shop(Kind.KEEP_RECENT, LENIENT);
        shop.prices.label(1, () -> Form.PLAIN.get(shop, KEY, "old"));
        shop.prices.page(1, () -> shop.prices.price(2, () -> "old"));
        shop.clock.advance(ofMinutes(1));
        assertThat(shop.prices.label(1, () -> down().block())).isEqualTo("old");
        assertThat(shop.prices.page(1, () -> down().block())).isEqualTo("old");

        shop.manager.evictTag("a");
        shop.prices.evict(2);

        assertThatThrownBy(() -> shop.prices.label(1, () -> down().block())).hasMessageStartingWith("down");
        assertThatThrownBy(() -> shop.prices.page(1, () -> down().block())).hasMessageStartingWith("down");
    }

    static class OwnAnswers {

        @Bean
        LruCacheCustomizer answers() {
            return (name, builder) -> builder.answerIf(IllegalArgumentException.class::isInstance);
        }
    }

    @Test
    void anApplicationChoosesItsOwnAnswers() {
        try (ConfigurableApplicationContext context =
                Shop.start(List.of(OwnAnswers.class), "lru.defaults.refresh-after-write=1m")) {
            Prices prices = context.getBean(Prices.class);
            prices.price(1, () -> "old");
            prices.price(2, () -> "old");
            context.getBean(TestClock.class).advance(ofMinutes(1));

            assertThat(prices.plain(Ask.of(1), () -> Mono.error(new NoSuchElementException())))
                    .isEqualTo("old");
            assertThatThrownBy(() -> prices.plain(Ask.of(2), () -> Mono.error(new IllegalArgumentException())))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void entriesThatAreLoadedTogetherComeDueOverTheLastFifthOfTheirAge() {
        Shop shop = shop(Kind.KEEP_RECENT, REFRESHING);
        shop.clock.advance(ofMinutes(1));
        List<Long> ids = IntStream.rangeClosed(1, 600).mapToObj(id -> (long) id).toList();
        shop.books.list(ids, new Table("old"));
        Table table = new Table("new");

        shop.clock.advance(ofSeconds(48).minusNanos(1));
        shop.books.list(ids, table);
        assertThat(table.queries).isEmpty();
        shop.clock.advance(ofSeconds(0, 1));
        for (int second = 49; second <= 60; second++) {
            shop.clock.advance(ofSeconds(1));
            shop.books.list(ids, table);
        }

        assertThat(table.queries).hasSize(12).allSatisfy(due -> assertThat(due).hasSizeBetween(40, 60));
        assertThat(table.queries.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(ids);
    }
}

package dev.lru.annotation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Prices.Token;
import dev.lru.annotation.Shop.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

class LifetimeTest extends Shops {

    static Stream<Arguments> kindsAndForms() {
        return pairs(new Kind[] {Kind.INTERFACE_PROXY, Kind.DECORATED}, Form.values());
    }

    private static void assertLivesFor(Shop shop, String cache, Object key, Duration lifetime) {
        shop.clock.advance(lifetime.minusNanos(1));
        assertThat(shop.keys(cache)).contains(key);
        shop.clock.advance(ofNanos(1));
        assertThat(shop.keys(cache)).doesNotContain(key);
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void eachEntryLivesForItsOwnTimeAndSoDoesWhatIsComputedFromIt(Kind kind, Form form) {
        Shop shop = shop(kind);
        form.get(shop, Ask.of("for ever"), "value");
        form.get(shop, Ask.of("long").livingFor(ofMinutes(3)), "value");
        shop.prices.label(1, () -> form.get(shop, Ask.of("short").livingFor("1m"), "value"));

        assertLivesFor(shop, "labels", 1, ofMinutes(1));
        assertThat(shop.keys("prices")).containsExactly("for ever", "long");
        assertLivesFor(shop, "prices", "long", ofMinutes(2));
        assertThat(shop.keys("prices")).containsExactly("for ever");
    }

    @Test
    void itIsWrittenOutOrAPlaceholderOrReadFromTheResult() {
        Shop shop = shop("tokens.lifetime=2m");
        shop.prices.fixed("fixed");
        shop.prices.configured("configured");
        shop.prices.expiring("own", new Token("ann", ofMinutes(3)));

        assertLivesFor(shop, "tokens", "configured", ofMinutes(2));
        assertLivesFor(shop, "tokens", "own", ofMinutes(1));
        assertLivesFor(shop, "tokens", "fixed", ofMinutes(2));
    }

    @Test
    void anInstantIsTheTimeOfExpiry() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1).livingFor(Instant.now().plus(ofDays(1))), "value");
        Form.PLAIN.get(shop, Ask.of(2).livingFor(OffsetDateTime.now().plusDays(1)), "value");

        shop.clock.advance(ofHours(23));
        assertThat(shop.keys("prices")).containsExactly(1, 2);
        shop.clock.advance(ofHours(1));
        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void theEndOfTimeIsNoLifetime() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1).livingFor(Instant.MAX), "value");
        Form.PLAIN.get(shop, Ask.of(2).livingFor(ChronoUnit.FOREVER.getDuration()), "value");

        shop.clock.advance(ofDays(10_000));

        assertThat(shop.keys("prices")).containsExactly(1, 2);
    }

    @Test
    void whatHasExpiredAlreadyOrHasNoResultToTellIsNotStored() {
        Shop shop = shop();
        shop.prices.price(3, () -> "old");

        Form.PLAIN.get(shop, Ask.of(1).livingFor(Instant.EPOCH), "value");
        Form.PLAIN.get(shop, Ask.of(2).livingFor(Duration.ZERO), "value");
        shop.prices.put(Ask.of(3).livingFor(ofMinutes(-1)), () -> "new");
        assertThat(shop.prices.expiring("none", null)).isNull();

        assertThat(shop.keys("prices")).isEmpty();
        assertThat(shop.keys("tokens")).isEmpty();
    }

    @Test
    void theCachesOwnLifetimeIsTheLongest() {
        Shop shop = shop("lru.defaults.expire-after-write=4m", "lru.defaults.stale-if-error=1h");
        Form.PLAIN.get(shop, Ask.of(1).livingFor(ofDays(1)), "old");
        Form.PLAIN.get(shop, Ask.of(2).livingFor(ofMinutes(1)), "old");

        shop.clock.advance(ofMinutes(1));
        assertThat(Form.PLAIN.get(shop, Ask.of(1), "new")).isEqualTo("old");
        assertThat(shop.lru("prices").peek(2)).isNull();
        assertThat(Form.PLAIN.load(shop, Ask.of(2), () -> Mono.error(new IllegalStateException("down"))))
                .isEqualTo("old");
        shop.clock.advance(ofMinutes(3));
        assertThat(Form.PLAIN.get(shop, Ask.of(1), "new")).isEqualTo("new");
    }

    @Test
    void itCountsFromThePutAndNotFromTheCommit() {
        Shop shop = shop();
        shop.commit(status -> {
            shop.prices.put(Ask.of(1).livingFor(ofMinutes(3)), () -> "value");
            shop.prices.put(Ask.of(2).livingFor(ofMinutes(1)), () -> "value");
            shop.clock.advance(ofMinutes(1));
            assertThat(shop.cache("prices").get(2)).isNull();
        });

        assertThat(shop.keys("prices")).containsExactly(1);
        assertLivesFor(shop, "prices", 1, ofMinutes(2));
    }

    @Test
    void anythingElseIsAnErrorThatNamesTheExpression() {
        Shop shop = shop();

        assertThatIllegalStateException()
                .isThrownBy(() -> Form.PLAIN.get(shop, Ask.of(1).livingFor(3600), "value"))
                .withMessageContainingAll("@CacheLifetime(\"#p0.lifetime\")", "plain", "Integer", "Duration");

        assertThat(shop.keys("prices")).isEmpty();
    }
}

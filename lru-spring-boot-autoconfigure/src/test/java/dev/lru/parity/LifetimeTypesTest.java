package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lru.annotation.CacheLifetime;
import dev.lru.core.LruClock;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.Cacheable;

/** A lifetime may be any of the JDK's usual types for a moment. A type with no zone is in the system's zone. */
class LifetimeTypesTest {

    private static final AtomicLong NANOS = new AtomicLong();

    @AutoClose
    private static final ParityApp APP = ParityApp.on(Stack.LRU)
            .bean(LruClock.class, NANOS::get)
            .beans(Tokens.class)
            .start();

    private final Tokens tokens = APP.bean(Tokens.class);

    static Stream<Arguments> types() {
        return Stream.of(
                exact("Date", moment -> Date.from(moment.toInstant())),
                exact("Timestamp", moment -> Timestamp.from(moment.toInstant())),
                exact("SQL Date", moment -> new java.sql.Date(moment.toInstant().toEpochMilli())),
                exact("Calendar", GregorianCalendar::from),
                // The margin covers the hour that a change from summer time repeats.
                within("LocalDateTime", Duration.ofMinutes(70), ZonedDateTime::toLocalDateTime),
                within("LocalDate", Duration.ofHours(26), ZonedDateTime::toLocalDate));
    }

    @ParameterizedTest
    @MethodSource("types")
    void anEntryExpiresAtThatMoment(Function<ZonedDateTime, Object> type, Duration margin) {
        APP.clearCaches();
        Duration lifetime = Duration.ofDays(5);
        Object end = type.apply(ZonedDateTime.now().plus(lifetime));
        tokens.token("first", end);

        NANOS.addAndGet(lifetime.minus(margin).toNanos());
        assertThat(tokens.token("second", end)).isEqualTo("first");

        NANOS.addAndGet(margin.multipliedBy(2).toNanos());
        assertThat(tokens.token("third", end)).isEqualTo("third");
    }

    @ParameterizedTest
    @MethodSource("types")
    void aMomentThatHasPassedIsNeverAHit(Function<ZonedDateTime, Object> type, Duration margin) {
        APP.clearCaches();
        Object end = type.apply(ZonedDateTime.now().minus(margin));
        tokens.token("first", end);

        assertThat(tokens.token("second", end)).isEqualTo("second");
    }

    private static Arguments exact(String name, Function<ZonedDateTime, Object> type) {
        return within(name, Duration.ofMinutes(5), type);
    }

    private static Arguments within(String name, Duration margin, Function<ZonedDateTime, Object> type) {
        return arguments(named(name, type), margin);
    }

    static class Tokens {

        @Cacheable(cacheNames = "tokens", key = "'ann'")
        @CacheLifetime("#end")
        public String token(String text, Object end) {
            return text;
        }
    }
}

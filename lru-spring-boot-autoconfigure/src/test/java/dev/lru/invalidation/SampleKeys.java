package dev.lru.invalidation;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

/** Keys of every kind that has a stable form. */
public final class SampleKeys {

    private record UserId(long value) {}

    private record OrderId(long value) {}

    private record Search(String text, DayOfWeek day, List<UserId> users, Double score) {}

    private enum Shape {
        ROUND {},
        SQUARE {}
    }

    private SampleKeys() {}

    /** One key of each kind. No two are equal, within one variant or across variants 0 and 1. */
    public static List<Object> variant(int n) {
        DayOfWeek day = DayOfWeek.of(n + 1);
        LocalDateTime time = LocalDateTime.of(2024, 2, 29, 12, 0, 0, n);
        return List.of(
                "" + n,
                "a longer key, beyond Latin-1: \u4e16\ud83d\ude00 " + n,
                n,
                (long) n,
                (short) n,
                (byte) n,
                (double) n,
                (float) n,
                (char) n,
                n == 0,
                BigInteger.TEN.pow(30).add(BigInteger.valueOf(n)),
                BigDecimal.ONE.setScale(n),
                new UUID(7, n),
                day,
                Shape.values()[n],
                LocalDate.ofEpochDay(n),
                LocalTime.ofNanoOfDay(n),
                time,
                Instant.ofEpochSecond(5, n),
                OffsetDateTime.of(time, ZoneOffset.UTC),
                OffsetTime.of(LocalTime.NOON, ZoneOffset.ofHours(n)),
                ZonedDateTime.of(time.withNano(0), ZoneId.of(n == 0 ? "Europe/Paris" : "Europe/Rome")),
                ZoneOffset.ofHours(n),
                Duration.ofNanos(n),
                Period.ofDays(n),
                Year.of(2000 + n),
                YearMonth.of(2000, n + 1),
                MonthDay.of(1, n + 1),
                new Date(n),
                n == 0 ? Locale.UK : Locale.US,
                Currency.getInstance(n == 0 ? "EUR" : "CHF"),
                new UserId(n),
                new OrderId(n),
                new Search(null, day, List.of(new UserId(1)), Double.NaN),
                List.of(n, 1 - n),
                List.of(List.of(n), List.of()),
                List.of(List.of(), List.of(n)),
                Arrays.asList(null, day),
                Set.of(day, Shape.ROUND, "x"),
                Map.of("a", n, "b", 1 - n),
                Optional.of(day),
                n == 0 ? SimpleKey.EMPTY : new SimpleKey((Object) null),
                new SimpleKey(n, 1 - n),
                new SimpleKey("ab".substring(0, n), "ab".substring(n)),
                new SimpleKey(new int[] {n}, new String[] {"a"}, new byte[] {1}),
                new SimpleKey(day, PageRequest.of(0, 20)),
                PageRequest.of(n, 20),
                PageRequest.of(0, 21 + n),
                PageRequest.of(0, 20, Sort.Direction.values()[n], "title"),
                PageRequest.of(0, 20, n == 0 ? Sort.by("a", "b") : Sort.by("b", "a")),
                Sort.by(n == 0 ? Sort.Order.by("a") : Sort.Order.by("a").ignoreCase()),
                Sort.by(Sort.Order.by("b").with(Sort.NullHandling.values()[n])),
                n == 0 ? Pageable.unpaged() : Pageable.unpaged(Sort.by("a")),
                n == 0 ? Limit.unlimited() : Limit.of(1));
    }
}

package dev.lru.codec;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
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
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import kotlin.Pair;
import kotlin.Unit;
import kotlin.collections.CollectionsKt;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.http.ResponseEntity;
import org.springframework.util.LinkedCaseInsensitiveMap;
import org.springframework.util.LinkedMultiValueMap;

/** Values of every supported shape. Each is equal to its counterpart from another call, or from another JVM. */
final class SampleValues {

    record Product(long id, String name, BigDecimal price, List<String> tags, Optional<Author> author) {}

    record Masked(String secret) {
        @Override
        public String secret() {
            return "***";
        }
    }

    enum Size {
        SMALL,
        LARGE {
            @Override
            public String toString() {
                return "a constant with a body";
            }
        }
    }

    /** Not Serializable, and with no constructor that takes nothing. */
    static final class Author {
        final String name;
        final transient int age;

        Author(String name, int age) {
            this.name = Objects.requireNonNull(name);
            this.age = age;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Author that && name.equals(that.name) && age == that.age;
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    private SampleValues() {}

    static Product product() {
        return new Product(7, "Tea", new BigDecimal("1.50"), new ArrayList<>(List.of("b", "a")), Optional.of(ann()));
    }

    private static Author ann() {
        return new Author("Ann", 41);
    }

    static List<Object> all() {
        List<Object> all = new ArrayList<>(Arrays.asList(null, product(), ann(), new Masked("s"), Size.LARGE));
        Stream.of(scalars(), times(), collections(), ofLibraries()).forEach(all::addAll);
        return all;
    }

    private static List<Object> scalars() {
        return List.of(
                "",
                "é\uD83D\uDE00 and half of a pair: \uD800",
                1,
                -1L,
                (short) 1,
                (byte) 1,
                'c',
                true,
                -0.0,
                Float.NaN,
                new BigDecimal("0.00"),
                new BigDecimal("-1E+400"),
                BigInteger.TEN.pow(40),
                new UUID(1, 2),
                URI.create("urn:isbn:1"),
                Locale.forLanguageTag("zh-Hant-TW-u-nu-hanidec"),
                Currency.getInstance("EUR"),
                StandardCharsets.UTF_8,
                Optional.empty(),
                OptionalInt.of(3),
                BitSet.valueOf(new long[] {5}));
    }

    private static List<Object> times() {
        ZonedDateTime repeatedHour =
                ZonedDateTime.parse("2024-10-27T02:30+02:00[Europe/Paris]").withLaterOffsetAtOverlap();
        return List.of(
                repeatedHour,
                Instant.ofEpochSecond(-5, 7),
                LocalDate.of(-4, 2, 29),
                LocalTime.MAX,
                LocalDateTime.MIN,
                OffsetDateTime.MAX,
                OffsetTime.MIN,
                Duration.ofSeconds(-1, 1),
                Period.of(1, -2, 3),
                Year.of(2024),
                YearMonth.of(2024, 2),
                MonthDay.of(2, 29),
                ZoneId.of("Asia/Tokyo"),
                DayOfWeek.FRIDAY,
                new Date(5),
                new java.sql.Date(86_400_000),
                Timestamp.from(Instant.ofEpochSecond(-9, 123_456_789)),
                GregorianCalendar.from(repeatedHour.withZoneSameInstant(ZoneId.of("GMT+02:00"))));
    }

    private static List<Object> collections() {
        List<Author> one = List.of(ann());
        Map<String, Author> byName = Map.of("ann", ann());
        TreeSet<String> reversed = new TreeSet<>(Comparator.reverseOrder());
        reversed.addAll(List.of("a", "b"));
        return List.of(
                one,
                List.of(),
                List.of(1, 2, 3).subList(1, 3),
                Stream.of(ann(), null).toList(),
                Set.of(ann()),
                Set.of(1, 2, 3),
                byName,
                Map.of(Size.SMALL, 1, Size.LARGE, 2),
                Map.entry("ann", ann()),
                Arrays.asList(ann(), null),
                new ArrayList<>(Arrays.asList(null, 1, "a", Size.SMALL, Size.LARGE)),
                new ArrayList<>(one).subList(0, 1),
                new LinkedList<>(one),
                new Vector<>(one),
                new CopyOnWriteArrayList<>(one),
                new HashSet<>(one),
                new LinkedHashSet<>(one),
                reversed,
                EnumSet.of(Size.LARGE),
                EnumSet.noneOf(Size.class),
                new EnumMap<>(Map.of(Size.LARGE, ann())),
                new HashMap<>(byName),
                new HashMap<>(byName).keySet(),
                new HashMap<>(byName).entrySet(),
                new LinkedHashMap<>(byName),
                new TreeMap<>(byName),
                new ConcurrentHashMap<>(byName),
                Collections.emptyList(),
                Collections.singletonMap("ann", ann()),
                Collections.unmodifiableList(new ArrayList<>(one)),
                Collections.unmodifiableSet(new HashSet<>(one)),
                Collections.unmodifiableMap(new HashMap<>(Map.of(LocalDate.EPOCH, one))),
                Collections.synchronizedList(new ArrayList<>(one)));
    }

    private static List<Object> ofLibraries() {
        Map<String, Object> row = new LinkedCaseInsensitiveMap<>(Locale.ROOT);
        row.put("Id", 1);
        row.put("Note", null);
        return List.of(
                new PageImpl<>(
                        List.of(product()), PageRequest.of(2, 1, Sort.by("name").descending()), 30),
                new PageImpl<>(List.of(product())),
                new SliceImpl<>(List.of(ann()), PageRequest.of(0, 1), true),
                row,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("id", 1L)
                        .put("price", new BigDecimal("0.12345678901234567891"))
                        .put("new", true)
                        .putNull("note"),
                MissingNode.getInstance(),
                new LinkedMultiValueMap<>(Map.of("a", List.of(ann()))),
                ResponseEntity.ok().header("a", "b").body(product()),
                // A data class, an object and a list of Kotlin's.
                new Pair<>(ann(), List.of(1)),
                Unit.INSTANCE,
                CollectionsKt.emptyList());
    }
}

package dev.lru.intercept.expression;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

/** Argument types as applications write them, and seeded values for the parameters that {@link Expressions} names. */
public final class Samples {

    public enum Color {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "not its name";
            }
        }
    }

    public interface Item {
        long getId();
    }

    record Address(String city, int zip) {}

    public record Pair(Object left, Object right) {}

    /** Not public, like many real ones. Each subclass reads {@code label} in another way. */
    static class Book implements Item {
        public final String label = "field";
        private final long id;

        Book(long id) {
            this.id = id;
        }

        @Override
        public long getId() {
            return id;
        }

        public boolean isOld() {
            return id % 2 == 0;
        }

        public Address getAddress() {
            return id == 3 ? null : new Address("Oslo", (int) id);
        }

        public List<Address> getShelves() {
            return id == 1 ? List.of() : List.of(new Address("Bern", 1));
        }

        public List<Long> getEditions() {
            return id == 1 ? List.of() : List.of(id, 9L);
        }

        public Map<Long, String> getNotes() {
            return new HashMap<>(Map.of(1L, "first"));
        }

        public Optional<String> getSubtitle() {
            return id == 2 ? Optional.empty() : Optional.of("sub");
        }

        public String describe(int number) {
            return "int " + number;
        }

        public String describe(String text) {
            return "text " + text;
        }

        public String describe(Object anything) {
            return "object " + (anything instanceof Optional);
        }

        public long plus(long amount) {
            if (amount < 0) {
                throw new IllegalArgumentException("negative");
            }
            return id + amount;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Book book && book.id == id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }

        @Override
        public String toString() {
            return "book " + id;
        }
    }

    static final class Novel extends Book {
        Novel(long id) {
            super(id);
        }

        public String getLabel() {
            return "getter";
        }
    }

    static final class Atlas extends Book {
        public final int label = 7;

        Atlas(long id) {
            super(id);
        }
    }

    static final class ByNumber extends HashMap<Long, String> {
        ByNumber() {
            put(1L, "one");
        }
    }

    private static final Object[] ANYTHING = {
        null,
        "",
        "a",
        "true",
        "1",
        'c',
        0,
        1,
        -7,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L,
        Long.MAX_VALUE,
        (short) 2,
        (byte) 3,
        1.0,
        -0.0,
        Double.NaN,
        1.5f,
        new BigDecimal("1.00"),
        BigInteger.TEN,
        true,
        false,
        Color.RED,
        Color.GREEN,
        DayOfWeek.MONDAY,
        new UUID(1, 2),
        LocalDate.of(2020, 1, 2),
        Locale.UK,
        Duration.ofSeconds(1),
        new StringBuilder("a"),
        new AtomicLong(1),
        new int[] {1, 2},
        new String[] {"a", null},
        new char[] {'h', 'i'},
        new byte[] {65},
        List.of(),
        List.of(1, 2),
        Set.of("a"),
        List.of(new Address("Rome", 2)),
        Map.of("a", 1),
        new ByNumber(),
        Optional.empty(),
        Optional.of("a"),
        String.class,
        Color.class,
        new Book(1),
        new Address("Rome", 2),
        TimeZone.getTimeZone("UTC")
    };

    static final List<Class<?>> PARAMETERS = List.of(
            Long.class,
            int.class,
            String.class,
            Item.class,
            Color.class,
            List.class,
            Map.class,
            Pageable.class,
            Object.class);

    private Samples() {}

    /** Values for id, page, name, item, color, tags, filters, pageable and any. */
    static Object[] arguments(Random random) {
        long id = random.nextInt(5);
        return new Object[] {
            rarelyNull(random, id),
            random.nextInt(4) - 1,
            rarelyNull(random, pick(random, "Ada", "", "b", "Zoë ☃")),
            rarelyNull(random, pick(random, new Book(id), new Novel(id), new Atlas(id))),
            rarelyNull(random, pick(random, Color.values())),
            rarelyNull(
                    random, pick(random, List.of("x"), new ArrayList<>(List.of("x", "y")), Arrays.asList("z", null))),
            rarelyNull(random, pick(random, Map.of("a", "x"), new HashMap<>(Map.of("a", "y", "name", "z")))),
            random.nextInt(20) == 0 ? Pageable.unpaged() : PageRequest.of((int) id, 10, Sort.by("title")),
            anything(random)
        };
    }

    /** The same, followed by varargs. */
    static Object[] argumentsWithVarargs(Random random) {
        Object[] arguments = Arrays.copyOf(arguments(random), PARAMETERS.size() + 1);
        arguments[PARAMETERS.size()] = varargs(random);
        return arguments;
    }

    static Object[] varargs(Random random) {
        return rarelyNull(
                random,
                Stream.generate(() -> anything(random)).limit(random.nextInt(4)).toArray());
    }

    static Object anything(Random random) {
        return pick(random, ANYTHING);
    }

    static List<Object> everything() {
        return Arrays.asList(ANYTHING);
    }

    @SafeVarargs
    static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static <T> T rarelyNull(Random random, T value) {
        return random.nextInt(25) == 0 ? null : value;
    }
}

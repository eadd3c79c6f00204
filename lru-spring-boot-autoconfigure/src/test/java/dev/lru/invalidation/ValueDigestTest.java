package dev.lru.invalidation;

import static dev.lru.freshness.guard.Peers.NO_DIGEST;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.security.core.userdetails.User;

@SuppressWarnings({"JavaUtilDate", "UnusedVariable", "serial"})
class ValueDigestTest {

    private enum Role {
        READER,
        AUTHOR,
        EDITOR,
        OWNER,
        AUDITOR
    }

    private record Box(Object content) {}

    private record Crate(Object content) {}

    private record Versioned(long id, long version) implements Serializable {
        @Override
        public boolean equals(Object other) {
            return other instanceof Versioned that && id == that.id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    private static class Bean implements Serializable {
        Object content;

        Bean(Object content) {
            this.content = content;
        }
    }

    private static class WithTransient implements Serializable {
        transient int stock = 1;
    }

    private static class Base {
        int version = 1;
    }

    private static class OnUnserializableBase extends Base implements Serializable {}

    private static class Throwing implements Serializable {
        private void writeObject(ObjectOutputStream out) {
            throw new AssertionError("thrown by the test's value");
        }
    }

    private static class CountedList extends AbstractList<String> {
        int total;

        @Override
        public String get(int index) {
            return "a";
        }

        @Override
        public int size() {
            return 1;
        }
    }

    @Test
    void valuesThatWereBuiltApartShareADigest() {
        List<Supplier<Object>> loaders = List.of(
                () -> null,
                () -> new Box(Optional.of(List.of(new Bean(new BigDecimal("1.50"))))),
                () -> new Bean(Map.of("a", new Box(1))),
                () -> new ArrayList<>(List.of(1, 2, 3)).subList(0, 2),
                () -> new PageImpl<>(List.of(new Box(1))),
                () -> new PageImpl<>(List.of(new Box(1)), PageRequest.of(0, 1), 5),
                () -> user("word"),
                () -> {
                    Bean parent = new Bean(null);
                    parent.content = new HashSet<>(List.of(new Bean(parent)));
                    return parent;
                });

        for (Supplier<Object> loader : loaders) {
            assertSameDigest(loader.get(), loader.get());
        }
    }

    @Test
    void theOrderOfAHashTableAndTheSharingOfStringsPlayNoPart() {
        Set<Object> small = new HashSet<>(List.of(1, 17, 33, 200));
        Set<Object> large = new HashSet<>(4096);
        large.addAll(List.of(200, 33, 17, 1));
        Map<Object, Object> sparse = new HashMap<>(4096);
        sparse.putAll(Map.of(1, "a", 16, "b"));
        String text = "shared";

        assertSameDigest(new Bean(small), new Bean(large));
        assertSameDigest(new HashMap<>(Map.of(1, "a", 16, "b")), sparse);
        assertSameDigest(new Box(Set.of("a", "b")), new Box(Set.of("b", "a")));
        assertSameDigest(List.of(text, text), List.of(text, new String(text.toCharArray())));
    }

    @Test
    void aValueHasOneDigestInEveryJvm() {
        Object value = new Box(List.of(new HashSet<>(List.of(Role.values())), new Crate(Set.of(Role.values()))));

        assertThat(ValueDigest.of(value))
                .as("the hash codes of enums differ from run to run")
                .isEqualTo(-4661843733642618000L);
    }

    @Test
    void valuesThatDifferInAnyWayHaveDigestsOfTheirOwnEvenIfEqual() {
        Timestamp later = new Timestamp(0);
        later.setNanos(1);
        Stream<Object> values = Stream.of(
                null,
                new Date(0),
                new Timestamp(0),
                later,
                calendarIn("Europe/Paris"),
                calendarIn("Asia/Tokyo"),
                new LinkedHashSet<>(List.of(1, 2)),
                new LinkedHashSet<>(List.of(2, 1)),
                new LinkedHashMap<>(Map.of(1, 2)).keySet(),
                new HashMap<>(Map.of(1, 2)),
                new HashMap<>(Map.of(2, 1)),
                List.of(1),
                Arrays.asList(1),
                new String[0],
                new Object[0],
                Optional.empty(),
                Optional.of(1),
                new Box(null),
                new Box(1),
                new Box(1L),
                new Crate(1),
                new Bean(1),
                new Versioned(1, 1),
                new Versioned(1, 2),
                user("one"),
                user("other"),
                new PageImpl<>(List.of(1), PageRequest.of(0, 1), 5),
                new PageImpl<>(List.of(1), PageRequest.of(0, 1), 6));

        assertThat(values.map(ValueDigest::of)).doesNotHaveDuplicates().doesNotContain(NO_DIGEST);
    }

    @Test
    void aValueWhoseStateCannotAllBeReadHasNoDigest() {
        for (Object value : List.of(
                new Object(), new WithTransient(), new OnUnserializableBase(), new CountedList(), new Throwing())) {
            assertThat(Stream.of(value, new Box(value), new Bean(List.of(value)))
                            .map(ValueDigest::of))
                    .as(value.getClass().getSimpleName())
                    .containsOnly(NO_DIGEST);
        }
    }

    @Test
    void aValuePastTheLimitsHasNoDigest() {
        Object chain = null;
        for (int link = 0; link < 100_000; link++) {
            chain = new Bean(chain);
        }
        Object doubling = 1;
        for (int level = 0; level < 30; level++) {
            doubling = new Box(Map.of(1, doubling, 2, doubling));
        }
        Map<Object, Object> cycle = new HashMap<>();
        cycle.put(1, cycle);

        assertThat(ValueDigest.of(new byte[ValueDigest.MAX_BYTES - 100])).isNotEqualTo(NO_DIGEST);
        assertThat(Stream.of(
                                new byte[ValueDigest.MAX_BYTES],
                                "x".repeat(ValueDigest.MAX_BYTES + 1),
                                new ArrayList<>(Collections.nCopies(KeyDigest.MAX_PARTS + 2, 1))
                                        .subList(0, KeyDigest.MAX_PARTS + 1),
                                chain,
                                doubling,
                                cycle)
                        .map(ValueDigest::of))
                .containsOnly(NO_DIGEST);
    }

    private static Object user(String password) {
        return User.withUsername("ann").password(password).roles("A", "B").build();
    }

    private static Calendar calendarIn(String zone) {
        Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(zone));
        calendar.setTimeInMillis(0);
        return calendar;
    }

    private static void assertSameDigest(Object one, Object other) {
        assertThat(ValueDigest.of(one))
                .as("%s", one)
                .isEqualTo(ValueDigest.of(other))
                .isNotEqualTo(NO_DIGEST);
    }
}

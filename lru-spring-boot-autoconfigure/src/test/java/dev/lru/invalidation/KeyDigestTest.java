package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;

class KeyDigestTest {

    private record Email(String address) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Email that && address.equalsIgnoreCase(that.address);
        }

        @Override
        public int hashCode() {
            return address.toLowerCase(Locale.ROOT).hashCode();
        }
    }

    private record Versioned(long id, long version) {
        @Override
        public final boolean equals(Object other) {
            return other instanceof Versioned that && id == that.id;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(id);
        }
    }

    private record Masked(String secret) {
        @Override
        public String secret() {
            return "***";
        }
    }

    @Test
    void keysOfEveryKindHaveDigestsOfTheirOwn() {
        List<Long> digests = Stream.concat(SampleKeys.variant(0).stream(), SampleKeys.variant(1).stream())
                .map(KeyDigest::of)
                .toList();

        assertThat(digests).doesNotHaveDuplicates().doesNotContain(KeyDigest.NONE);
    }

    @Test
    void digestsAreFixedForThisVersionOfTheFormat() {
        long all = KeyDigest.of(SampleKeys.variant(0));

        assertThat(all)
                .as("instances on different releases must agree, so a new digest needs a new format version")
                .isEqualTo(-7964967056447274788L);
    }

    @Test
    void equalKeysOfDifferentClassesShareADigest() {
        assertSameDigest(List.of(1, 2), new LinkedList<>(Arrays.asList(1, 2)));
        assertSameDigest(
                EnumSet.of(DayOfWeek.MONDAY, DayOfWeek.FRIDAY),
                new LinkedHashSet<>(List.of(DayOfWeek.FRIDAY, DayOfWeek.MONDAY)));
        assertSameDigest(Map.of("a", 1, "b", 2), new TreeMap<>(Map.of("a", 1, "b", 2)).descendingMap());
        assertSameDigest(new Date(86_400_000), new Timestamp(86_400_000));
        assertSameDigest(new SimpleKey(1, new String[] {"a"}), new SimpleKey(1, new Object[] {"a"}));
        assertSameDigest(new BigDecimal("1.50"), BigDecimal.valueOf(150, 2));
        assertSameDigest(Double.NaN, Double.longBitsToDouble(0x7ff8_0000_0000_0001L));
        assertSameDigest(
                PageRequest.of(1, 5, Sort.by("a").and(Sort.by("b"))),
                PageRequest.of(1, 5, Sort.Direction.ASC, "a", "b"));
    }

    @Test
    void aRecordIsReadByItsFieldsRatherThanItsAccessors() {
        assertThat(KeyDigest.of(new Masked("a"))).isNotIn(KeyDigest.NONE, KeyDigest.of(new Masked("b")));
    }

    @Test
    void keysWhoseEqualityIsUnknownHaveNoDigest() {
        assertThat(List.of(
                        new Object(),
                        new AtomicLong(1),
                        new Email("a@example.com"),
                        new Versioned(1, 2),
                        new SimpleKey(1, List.of(new Object()))))
                .allMatch(key -> KeyDigest.of(key) == KeyDigest.NONE);
    }

    @Test
    void aKeyThatThrowsWhenReadHasNoDigest() {
        List<Object> broken = new AbstractList<>() {
            @Override
            public Object get(int index) {
                throw new IllegalStateException("session closed");
            }

            @Override
            public int size() {
                return 1;
            }
        };

        assertThat(KeyDigest.of(broken)).isEqualTo(KeyDigest.NONE);
    }

    @Test
    void cyclesAndKeysPastTheLimitsHaveNoDigest() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        cycle.add(cycle);

        assertThat(KeyDigest.of(cycle)).isEqualTo(KeyDigest.NONE);
        assertThat(KeyDigest.of(nested(KeyDigest.MAX_DEPTH - 1, 1))).isNotEqualTo(KeyDigest.NONE);
        assertThat(KeyDigest.of(nested(KeyDigest.MAX_DEPTH, 1))).isEqualTo(KeyDigest.NONE);
        assertThat(KeyDigest.of(nested(30, 1000))).isEqualTo(KeyDigest.NONE);
        assertThat(KeyDigest.of(nested(1, KeyDigest.MAX_PARTS - 1))).isNotEqualTo(KeyDigest.NONE);
        assertThat(KeyDigest.of(nested(1, KeyDigest.MAX_PARTS))).isEqualTo(KeyDigest.NONE);
    }

    @Test
    void regularKeysSpreadEvenlyOverLowAndHighBits() {
        List<IntFunction<Object>> families = List.of(
                i -> (long) i << 20,
                i -> "user:" + i,
                i -> new SimpleKey(i >> 8, i & 255),
                i -> Integer.toBinaryString(i | 1 << 16).replace("0", "Aa").replace("1", "BB"));
        for (IntFunction<Object> family : families) {
            long[] digests = IntStream.range(0, 1 << 16)
                    .mapToLong(i -> KeyDigest.of(family.apply(i)))
                    .toArray();
            int[] low = new int[64];
            int[] high = new int[64];
            for (long digest : digests) {
                low[(int) (digest & 63)]++;
                high[(int) (digest >>> 58)]++;
            }

            assertThat(Arrays.stream(digests).distinct().count()).isEqualTo(digests.length);
            // Five standard deviations either side of 1,024.
            assertThat(IntStream.concat(Arrays.stream(low), Arrays.stream(high)))
                    .allMatch(count -> Math.abs(count - 1024) < 160);
        }
    }

    private static Object nested(int depth, int width) {
        Object key = "leaf";
        for (int i = 0; i < depth; i++) {
            key = Collections.nCopies(width, key);
        }
        return key;
    }

    private static void assertSameDigest(Object one, Object other) {
        assertThat(one.equals(other)).as("%s equals %s", one, other).isTrue();
        assertThat(KeyDigest.of(one)).isEqualTo(KeyDigest.of(other)).isNotEqualTo(KeyDigest.NONE);
    }
}

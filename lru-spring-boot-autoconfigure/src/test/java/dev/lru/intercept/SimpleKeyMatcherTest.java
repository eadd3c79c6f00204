package dev.lru.intercept;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;

class SimpleKeyMatcherTest {

    /** Each call makes new objects. Several share a hash code without being equal. */
    private static List<Object> values() {
        return Arrays.asList(
                null,
                0,
                1_000,
                1_000L,
                (short) 1_000,
                1_001L << 32 | 1,
                -0.0,
                Double.NaN,
                new StringBuilder("Aa").toString(),
                "BB",
                List.of(1),
                new int[] {1},
                new long[] {1},
                new Object[] {1},
                new Object[] {new int[] {1}, null},
                new SimpleKey(1));
    }

    private static List<Object[]> argumentLists() {
        List<Object[]> lists = new ArrayList<>();
        for (Object first : values()) {
            lists.add(new Object[] {first, 0, 0});
            values().forEach(second -> lists.add(new Object[] {first, second}));
        }
        return lists;
    }

    @Test
    void hashesAsSpringsKeyDoes() {
        assertThat(argumentLists())
                .allSatisfy(
                        args -> assertThat(SimpleKeyMatcher.hashOfKey(args)).isEqualTo(new SimpleKey(args).hashCode()));
    }

    @Test
    void matchesExactlyWhatSpringsKeyEquals() {
        List<Object> held = new ArrayList<>(List.of("not a SimpleKey"));
        argumentLists().forEach(args -> held.add(new SimpleKey(args)));

        for (Object[] args : argumentLists()) {
            assertThat(held.stream().filter(key -> SimpleKeyMatcher.INSTANCE.matches(args, key)))
                    .hasSize(1)
                    .containsExactly(new SimpleKey(args));
        }
    }
}

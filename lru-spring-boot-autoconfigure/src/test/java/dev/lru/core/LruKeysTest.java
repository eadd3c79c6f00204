package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.core.internal.CheckedCaches;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(CheckedCaches.class)
class LruKeysTest {

    private final Lru<Object, String> lru =
            checked(Lru.<Object, String>builder().capacity(2).build());

    /** A key of a chosen hash code that runs an action whenever it is compared. */
    private record Tricky(int hash, Runnable onEquals) {
        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            onEquals.run();
            return false;
        }
    }

    @Test
    void aNullValueIsCachedAndANullKeyIsRefused() {
        lru.put("a", null);
        assertThat(lru.get("a", key -> "loaded")).isNull();
        assertThatNullPointerException().isThrownBy(() -> lru.get(null)).withMessageContaining("key");
        assertThatNullPointerException().isThrownBy(() -> lru.put(null, "x"));
        assertThat(lru.oldestFirst()).containsExactly("a");
    }

    @Test
    void aMutatedKeyIsEvictedInItsTurn() {
        List<String> key = new ArrayList<>(List.of("a"));
        lru.put(key, "1");
        key.add("changed");
        lru.put("b", "2");
        assertThat(lru.oldestFirst()).containsExactly(key, "b");
        lru.put("c", "3");
        assertThat(lru.oldestFirst()).containsExactly("b", "c");
        assertThat(lru.peek(List.of("a"))).isNull();
    }

    @Test
    void aThrowingEqualsLeavesTheCacheWhole() {
        lru.put("a", "1");
        lru.put("b", "2");
        Tricky key = new Tricky("a".hashCode(), () -> {
            throw new ArithmeticException();
        });
        assertThatThrownBy(() -> lru.put(key, "3")).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> lru.get(key)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> lru.remove(key)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> lru.get(key, missing -> "3")).isInstanceOf(ArithmeticException.class);
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
        assertThat(lru.stats()).isEqualTo(new LruStats(0, 0, 2, 0, 0, 0));
    }

    @Test
    void anEqualsThatThrowsUnderTheLockReleasesIt() {
        lru.put("a", "1");
        int[] calls = {0};
        Tricky key = new Tricky("a".hashCode(), () -> {
            if (calls[0]++ == 0) {
                lru.put("b", "2");
            } else {
                throw new ArithmeticException();
            }
        });
        assertThatThrownBy(() -> lru.put(key, "3")).isInstanceOf(ArithmeticException.class);
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
    }

    @Test
    void aWriteThatIsStuckInEqualsHoldsUpNobody() throws Exception {
        lru.put("a", "1");
        CountDownLatch comparing = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        Tricky key = new Tricky("a".hashCode(), () -> {
            comparing.countDown();
            Threads.pass(release);
        });
        Future<Boolean> writer = Threads.start(() -> lru.remove(key));
        Threads.pass(comparing);
        lru.put("b", "2");
        assertThat(lru.get("a")).isEqualTo("1");
        release.countDown();
        assertThat(Threads.result(writer)).isFalse();
        assertThat(lru.oldestFirst()).containsExactly("b", "a");
    }

    @Test
    void keysOfOneHashCodeKeepTheirOrder() {
        checkCollisions(i -> {
            StringBuilder key = new StringBuilder();
            for (int bit = 0; bit < 16; bit++) {
                key.append((i >> bit & 1) == 0 ? "Aa" : "BB");
            }
            return key.toString();
        });
        checkCollisions(i -> (long) i << 32 | i);
        checkCollisions(i -> new UUID(i, i));
    }

    private static void checkCollisions(IntFunction<Object> keys) {
        int count = 65_536;
        Lru<Object, Integer> crowded =
                checked(Lru.<Object, Integer>builder().capacity(count / 2).build());
        assertThat(keys.apply(1)).hasSameHashCodeAs(keys.apply(count - 1));
        for (int i = 0; i < count; i++) {
            crowded.put(keys.apply(i), -1);
            crowded.put(keys.apply(i), i);
        }
        for (int i = 0; i < count; i++) {
            assertThat(crowded.get(keys.apply(i))).isEqualTo(i < count / 2 ? null : i);
        }
        assertThat(crowded.oldestFirst())
                .isEqualTo(IntStream.range(count / 2, count).mapToObj(keys).toList());
    }
}

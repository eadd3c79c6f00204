package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.inspect.RemovalReason;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RemovalHistoryTest {

    @Test
    void knowsWhyAndWhenAKeyLeft() {
        Watched cache = Watched.withCapacity(1);
        cache.request(1, 2);
        cache.advance(Duration.ofSeconds(30));

        assertThat(cache.diagnostics.lastRemoval("1"))
                .contains(new Removal(RemovalReason.CAPACITY, null, Duration.ofSeconds(30)));
        assertThat(cache.diagnostics.lastRemoval("2")).isEmpty();
    }

    @Test
    void theLatestCauseWins() {
        Watched cache = Watched.withCapacity(1);
        cache.request(1, 2, 1);
        cache.lru.clear();

        assertThat(cause(cache, "1")).contains(RemovalReason.CLEARED);
        assertThat(cause(cache, "2")).contains(RemovalReason.CAPACITY);
    }

    @Test
    void atCapacityZeroAKeyIsNotStoredRatherThanEvicted() {
        Watched cache = Watched.withCapacity(0);
        cache.request(1);

        assertThat(cause(cache, "1")).contains(RemovalReason.NOT_STORED);
    }

    @Test
    void aReplacedValueIsNoRemoval() {
        Watched cache = Watched.withCapacity(1);
        cache.lru.put("a", 1);
        cache.lru.put("a", 2);

        assertThat(cause(cache, "a")).isEmpty();
    }

    @Test
    void keysOfOneHashCodeKeepTheirOwnCauses() {
        Watched cache = Watched.withCapacity(1);
        cache.lru.put("AaAa", 1);
        cache.lru.put("BBBB", 2);
        cache.lru.remove("BBBB");

        assertThat(cause(cache, "AaAa")).contains(RemovalReason.CAPACITY);
        assertThat(cause(cache, "BBBB")).contains(RemovalReason.EXPLICIT);
        assertThat(cause(cache, "AaBB")).isEmpty();
    }

    @Test
    void forgetsTheOldestRemovalsFirst() {
        Watched cache = Watched.withCapacity(1);
        cache.request(Traces.loop(16_384 + 2, Integer.MAX_VALUE));

        assertThat(cause(cache, "0")).isEmpty();
        assertThat(cause(cache, "1")).contains(RemovalReason.CAPACITY);
    }

    @Test
    void aThrowingToStringHarmsNothing() {
        Object key = new Object() {
            @Override
            public String toString() {
                throw new IllegalStateException("detached");
            }
        };
        Watched cache = Watched.withCapacity(1);
        cache.lru.put(key, 1);
        cache.lru.put("next", 2);

        assertThat(cache.lru.oldestFirst()).containsExactly("next");
        assertThat(cause(cache, "<" + key.getClass().getName() + ">")).contains(RemovalReason.CAPACITY);
    }

    @Test
    void noKeyIsTurnedIntoTextWhileKeysAreHidden() {
        AtomicInteger calls = new AtomicInteger();
        Object key = new Object() {
            @Override
            public String toString() {
                return "key" + calls.incrementAndGet();
            }
        };
        Lru<Object, Object> lru = Lru.builder().capacity(1).build();
        new Diagnostics(false).watch(lru);
        lru.put(key, 1);
        lru.put("next", 2);

        assertThat(calls).hasValue(0);
    }

    private static Optional<RemovalReason> cause(Watched cache, String key) {
        return cache.diagnostics.lastRemoval(key).map(Removal::cause);
    }
}

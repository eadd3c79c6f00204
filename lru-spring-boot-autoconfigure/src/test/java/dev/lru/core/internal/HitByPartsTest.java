package dev.lru.core.internal;

import static dev.lru.core.internal.CheckedCaches.checked;
import static dev.lru.core.load.Work.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.load.KeyMatcher;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(CheckedCaches.class)
class HitByPartsTest {

    private static final KeyMatcher LISTS = (parts, held) -> List.of(parts).equals(held);

    private final TestClock clock = new TestClock();
    private final Lru<Object, Object> engine = checked(Lru.builder()
            .clock(clock)
            .expireAfterWrite(Duration.ofSeconds(10))
            .refreshAfterWrite(Duration.ofSeconds(5))
            .build());

    private Object tryHit(KeyMatcher matcher, Object... parts) {
        return Entries.of(engine).hit(parts, List.of(parts).hashCode(), matcher);
    }

    @Test
    void aHitIsCountedAndMakesItsKeyTheNewest() {
        // These two share a hash code.
        engine.put(List.of("Aa", 1), "first");
        engine.put(List.of("BB", 1), "second");

        assertThat(tryHit(LISTS, "Aa", 1)).isEqualTo("first");

        assertThat(engine.oldestFirst()).containsExactly(List.of("BB", 1), List.of("Aa", 1));
        assertThat(engine.stats().hits()).isEqualTo(1);
    }

    @Test
    void anAbsentDueOrExpiredKeyIsLeftToTheCallerUncounted() {
        engine.put(List.of("a", 1), "value");

        assertThat(tryHit(LISTS, "a", 2)).isSameAs(ABSENT);
        clock.advance(Duration.ofSeconds(5));
        assertThat(tryHit(LISTS, "a", 1)).isSameAs(ABSENT);
        clock.advance(Duration.ofSeconds(5));
        assertThat(tryHit(LISTS, "a", 1)).isSameAs(ABSENT);

        assertThat(engine.stats().hits() + engine.stats().misses()).isZero();
    }

    @Test
    void aSlotThatIsReusedDuringTheLookupIsNoHit() {
        engine.put(List.of("a", 1), "value");
        KeyMatcher overtaken = (parts, held) -> {
            engine.remove(held);
            engine.put("another key", "another value");
            return true;
        };

        assertThat(tryHit(overtaken, "a", 1)).isSameAs(ABSENT);
    }

    @Test
    void aTableThatIsReplacedDuringTheLookupGivesNoHit() {
        for (int id = 0; id < 100; id++) {
            engine.put(List.of("a", id), "value");
        }
        KeyMatcher overtaken = (parts, held) -> {
            engine.clear();
            return true;
        };

        assertThat(tryHit(overtaken, "a", 99)).isSameAs(ABSENT);
    }
}

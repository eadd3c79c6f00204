package dev.lru.freshness.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Key;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;

class GuardedCacheTest {

    @AutoClose
    private final Lru<Object, Object> lru = Lru.builder().build();

    private final GuardedCache cache = new CacheGroup().add("rows", Entries.of(lru));

    @Test
    void argumentsThatSpringHashesAlikeHaveLabelsOfTheirOwn() {
        Stream<SimpleKey> grid = IntStream.range(0, 10_000).mapToObj(cell -> new SimpleKey(cell / 100, cell % 100));
        Stream<SimpleKey> texts = Stream.of(new SimpleKey("Aa", 1), new SimpleKey("BB", 1));

        assertThat(Stream.concat(grid, texts).map(this::label)).doesNotHaveDuplicates();
    }

    @Test
    void equalArgumentsHaveOneLabel() {
        assertThat(label(new SimpleKey(new int[] {1}, null))).isEqualTo(label(new SimpleKey(new int[] {1}, null)));
    }

    @Test
    void aLabelDoesNotDependOnTheOrderInWhichCachesAreMade() {
        CacheGroup other = new CacheGroup();
        try (Lru<Object, Object> first = Lru.builder().build();
                Lru<Object, Object> second = Lru.builder().build()) {
            GuardedCache titles = other.add("titles", Entries.of(first));
            GuardedCache rows = other.add("rows", Entries.of(second));

            assertThat(rows.labelOf(Key.of(7))).isEqualTo(label(7)).isNotEqualTo(titles.labelOf(Key.of(7)));
        }
    }

    private long label(Object key) {
        return cache.labelOf(Key.of(key));
    }
}

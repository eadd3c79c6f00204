package dev.lru.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lru.core.Lru;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;

class LruCacheTest {

    private final Lru<Object, Object> lru = Lru.builder().capacity(3).build();
    private final LruCache cache = new LruCache("books", lru);

    @Test
    void aCachedNullDiffersFromAMiss() {
        cache.put("null", null);
        assertThat(cache.get("null").get()).isNull();
        assertThat(cache.get("null", String.class)).isNull();
        assertThat(cache.get("null", () -> "loaded")).isNull();
        assertThat(((Cache.ValueWrapper) cache.retrieve("null").join()).get()).isNull();
        assertThat(cache.retrieve("null", () -> CompletableFuture.completedFuture("loaded")))
                .isCompletedWithValue(null);
        assertThat(cache.get("absent")).isNull();
        assertThat(cache.get("absent", String.class)).isNull();
        assertThat(cache.retrieve("absent")).isNull();
        assertThat(lru.stats().hits()).isEqualTo(5);
        assertThat(lru.stats().misses()).isEqualTo(3);
    }

    @Test
    void aValueOfAnotherTypeIsReportedWithoutBeingShown() {
        cache.put("a", "secret");
        assertThat(cache.get("a", CharSequence.class)).isEqualTo("secret");
        assertThat(cache.get("a", (Class<Object>) null)).isEqualTo("secret");
        assertThatIllegalStateException()
                .isThrownBy(() -> cache.get("a", Integer.class))
                .withMessageContainingAll("books", "java.lang.String", "java.lang.Integer")
                .withMessageNotContaining("secret");
    }

    @Test
    void loadersFillTheCacheAndTheirFailuresKeepTheirCause() {
        assertThat(cache.get("a", () -> 1)).isEqualTo(1);
        assertThat(cache.retrieve("b", () -> CompletableFuture.completedFuture(2)))
                .isCompletedWithValue(2);
        assertThatExceptionOfType(Cache.ValueRetrievalException.class)
                .isThrownBy(() -> cache.get("c", () -> {
                    throw new IOException();
                }))
                .withCauseInstanceOf(IOException.class);
        assertThatExceptionOfType(LinkageError.class)
                .isThrownBy(() -> cache.get("c", () -> {
                    throw new LinkageError();
                }));
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
    }

    @Test
    void putIfAbsentKeepsAndPromotesAPresentValue() {
        assertThat(cache.putIfAbsent("a", 1)).isNull();
        cache.put("b", 2);
        assertThat(cache.putIfAbsent("a", 3).get()).isEqualTo(1);
        assertThat(lru.oldestFirst()).containsExactly("b", "a");
        assertThat(lru.peek("a")).isEqualTo(1);
    }

    @Test
    void everyWayOfEvictingWorks() {
        cache.put("a", 1);
        cache.put("b", 2);
        cache.put("c", 3);
        cache.evict("a");
        assertThat(cache.evictIfPresent("a")).isFalse();
        assertThat(cache.evictIfPresent("b")).isTrue();
        cache.put("d", 4);
        cache.evictIf("c"::equals);
        assertThat(cache.getNativeCache().oldestFirst()).containsExactly("d");
        assertThat(cache.invalidate()).isTrue();
        assertThat(cache.invalidate()).isFalse();
        cache.put("e", 5);
        cache.clear();
        assertThat(lru.size()).isZero();
        assertThat(lru.stats().evictions()).isZero();
    }
}

package dev.lru.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LruCacheManagerTest {

    private final LruCacheManager manager = new LruCacheManager((name, builder) -> builder.capacity(name.length()));

    @Test
    void makesOneCacheForEachNameOnFirstUse() {
        assertThat(manager.findCache("pages")).isNull();
        LruCache pages = manager.getCache("pages");
        manager.getCache("books");
        assertThat(manager.getCache("pages")).isSameAs(pages).isSameAs(manager.findCache("pages"));
        assertThat(pages.getName()).isEqualTo("pages");
        assertThat(pages.getNativeCache().capacity()).isEqualTo(5);
        assertThat(manager.getCacheNames()).containsExactly("books", "pages");
    }

    @Test
    void fixedNamesAdmitNoOthers() {
        manager.setCacheNames(List.of("a", "b"));
        assertThat(manager.getCacheNames()).containsExactly("a", "b");
        assertThat(manager.getCache("a")).isNotNull();
        assertThat(manager.getCache("c")).isNull();
    }

    @Test
    void aSubscriberSeesEachCacheOnceAndALaterOneBeforeItIsFound() {
        List<String> seen = new ArrayList<>();
        manager.getCache("early");
        manager.forEachCache(cache -> seen.add(cache.getName() + " " + (manager.findCache(cache.getName()) != null)));
        manager.getCache("late");
        manager.getCache("late");
        assertThat(seen).containsExactly("early true", "late false");
    }

    @Test
    void theNumberOfCachesIsLimited() {
        for (int i = 0; i < LruCacheManager.MAX_CACHES; i++) {
            manager.getCache("tenant" + i);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> manager.getCache("one more"))
                .withMessageContaining("10000");
        assertThat(manager.getCache("tenant7")).isNotNull();
    }
}

package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;

class DependantsTest {

    private final ThreadLocal<Runnable> atNextLook = new ThreadLocal<>();

    /** A cache reads its clock just before it takes its lock, which lets a test stop an evict there. */
    @AutoClose
    private final LruCacheManager manager = new LruCacheManager((name, cache) -> {
        cache.transactional(true);
        if (name.equals("labels")) {
            cache.expireAfterWrite(Duration.ofHours(1)).clock(this::look);
        }
    });

    @Test
    void aValueMadeFromADependantThatTheEvictHasYetToReachIsNotStored() {
        Cache prices = manager.getCache("prices");
        Cache labels = manager.getCache("labels");
        Cache pages = manager.getCache("pages");
        labels.get(1, () -> prices.get(1, () -> "old"));
        CompletableFuture<String> meanwhile = new CompletableFuture<>();
        atNextLook.set(() -> meanwhile
                .completeAsync(() -> pages.get(1, () -> labels.get(1, () -> "unused")))
                .join());

        prices.evict(1);

        assertThat(meanwhile).isCompletedWithValue("old");
        assertThat(labels.get(1)).isNull();
        assertThat(pages.get(1)).isNull();
    }

    private long look() {
        Runnable action = atNextLook.get();
        atNextLook.remove();
        if (action != null) {
            action.run();
        }
        return 0;
    }
}

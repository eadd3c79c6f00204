package dev.lru.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import org.springframework.context.ApplicationContext;

/** Assertions on the checks of an application whose evicts are right. */
public final class Verdicts {

    private Verdicts() {}

    /** Asserts that no hit was wrong, and that more than so many were checked. */
    public static void assertNoAlarm(ApplicationContext context, int leastChecked) throws InterruptedException {
        assertThat(context.getBean(Verifier.class).takeFindings()).isEmpty();
        LruCacheManager manager = context.getBean(LruCacheManager.class);
        assertThat(manager.getCacheNames().stream()
                        .mapToLong(name ->
                                CacheChecks.of(manager.getCache(name)).summary().checked())
                        .sum())
                .as("hits checked")
                .isGreaterThan(leastChecked);
    }
}

package dev.lru.benchmarks;

import java.util.Locale;
import java.util.Set;

/** The cache behind an application. */
public enum Provider {
    LRU("LRU"),
    /** Ours without the removal history and the capacity curve, to show what they cost. */
    BARE("Without diagnostics"),
    /** Ours with {@code keep-recent=10%}. */
    KEEP_RECENT("`keep-recent=10%`"),
    CAFFEINE("Caffeine"),
    CACHE2K("cache2k");

    static final Set<Provider> OURS = Set.of(LRU);
    static final Set<Provider> WITH_CAFFEINE = Set.of(LRU, CAFFEINE);
    static final Set<Provider> WITH_PEERS = Set.of(LRU, CAFFEINE, CACHE2K);
    static final Set<Provider> WITH_KEEP_RECENT = Set.of(LRU, KEEP_RECENT, CAFFEINE, CACHE2K);

    final String heading;

    Provider(String heading) {
        this.heading = heading;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

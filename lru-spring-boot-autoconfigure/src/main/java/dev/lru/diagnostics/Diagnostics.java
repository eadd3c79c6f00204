package dev.lru.diagnostics;

import dev.lru.core.Lru;
import dev.lru.core.internal.Inspection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The diagnostics of all of an application's caches. */
public final class Diagnostics {

    private final Map<Lru<?, ?>, CacheDiagnostics> byCache = new ConcurrentHashMap<>();
    private final boolean keepsHistory;

    /** @param keepsHistory whether to remember why keys left, which takes a {@code toString()} of each */
    public Diagnostics(boolean keepsHistory) {
        this.keepsHistory = keepsHistory;
    }

    /** The diagnostics of one cache. The first call starts watching it. */
    public CacheDiagnostics watch(Lru<?, ?> cache) {
        return byCache.computeIfAbsent(
                cache, unwatched -> new CacheDiagnostics(Inspection.of(unwatched), keepsHistory));
    }
}

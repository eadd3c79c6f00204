package dev.lru.diagnostics;

import dev.lru.core.Lru;
import dev.lru.core.inspect.Inspection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The diagnostics of all of an application's caches. */
public final class Diagnostics {

    /** Up to so many caches keep the most detail. More of them share the memory that these would take. */
    private static final int CACHES_IN_FULL_DETAIL = 4;

    private final Map<Lru<?, ?>, CacheDiagnostics> byCache = new ConcurrentHashMap<>();
    private final boolean keepsHistory;

    /** @param keepsHistory whether to remember why keys left, which takes a {@code toString()} of each */
    public Diagnostics(boolean keepsHistory) {
        this.keepsHistory = keepsHistory;
    }

    /** The diagnostics of one cache. The first call starts watching it. */
    public CacheDiagnostics watch(Lru<?, ?> cache) {
        return byCache.computeIfAbsent(
                cache, unwatched -> new CacheDiagnostics(Inspection.of(unwatched), keepsHistory, this::bytesForEach));
    }

    private long bytesForEach() {
        return CACHES_IN_FULL_DETAIL * Footprint.AMPLE_BYTES / Math.max(1, byCache.size());
    }
}

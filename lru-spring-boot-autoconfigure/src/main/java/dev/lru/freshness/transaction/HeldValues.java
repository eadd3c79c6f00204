package dev.lru.freshness.transaction;

import dev.lru.core.internal.Key;
import dev.lru.freshness.guard.GuardedCache;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that one transaction or request holds for one cache. Forgetting one is always safe, so they stay within
 * the cache's own bounds. No ceiling counts what several transactions hold together, so the garbage collector may also
 * take them. Guarded by their {@link Scope}.
 */
final class HeldValues {

    static final int MOST = 100_000;

    final GuardedCache cache;

    /** Those of the scope's next cache. */
    @Nullable
    HeldValues next;

    private SoftReference<Map<Key, Held>> values = newValues();
    private long weight;

    HeldValues(GuardedCache cache) {
        this.cache = cache;
    }

    private static SoftReference<Map<Key, Held>> newValues() {
        return new SoftReference<>(new LinkedHashMap<>(2, 0.75f, true));
    }

    @Nullable
    Held get(Key key) {
        Map<Key, Held> all = values.get();
        return all == null ? null : all.get(key);
    }

    /** Returns false if the value is heavier than the whole bound. */
    boolean add(Held held) {
        Map<Key, Held> all = values.get();
        if (all == null) {
            values = newValues();
            weight = 0;
            return add(held);
        }
        Key key = held.write().key();
        long more = held.write().weight();
        Held replaced = cache.entries.fits(1, more) ? all.put(key, held) : all.remove(key);
        weight += (cache.entries.fits(1, more) ? more : 0)
                - (replaced == null ? 0 : replaced.write().weight());
        while (all.size() > MOST || (!all.isEmpty() && !cache.entries.fits(all.size(), weight))) {
            Iterator<Held> oldest = all.values().iterator();
            weight -= oldest.next().write().weight();
            oldest.remove();
        }
        return cache.entries.fits(0, more);
    }

    /** The least recently used first. */
    Collection<Held> all() {
        Map<Key, Held> all = values.get();
        return all == null ? List.of() : all.values();
    }
}

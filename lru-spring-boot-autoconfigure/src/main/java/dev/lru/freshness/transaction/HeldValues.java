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

    /** The value, while there is just one. Most transactions need no more. */
    private @Nullable Held only;

    private @Nullable SoftReference<Map<Key, Held>> values;
    private long weight;

    HeldValues(GuardedCache cache) {
        this.cache = cache;
    }

    @Nullable
    Held get(Key key) {
        Map<Key, Held> all = values == null ? null : values.get();
        return all != null ? all.get(key) : only != null && only.write().key().equals(key) ? only : null;
    }

    /** Returns false if the value is heavier than the whole bound. */
    boolean add(Held held) {
        Key key = held.write().key();
        long more = held.write().weight();
        boolean fits = cache.entries.fits(1, more);
        if (fits && only == null && values == null) {
            only = held;
            return true;
        }
        Map<Key, Held> all = map();
        Held replaced = fits ? all.put(key, held) : all.remove(key);
        weight += (fits ? more : 0) - (replaced == null ? 0 : replaced.write().weight());
        while (all.size() > MOST || (!all.isEmpty() && !cache.entries.fits(all.size(), weight))) {
            Iterator<Held> oldest = all.values().iterator();
            weight -= oldest.next().write().weight();
            oldest.remove();
        }
        return cache.entries.fits(0, more);
    }

    private Map<Key, Held> map() {
        Map<Key, Held> all = values == null ? null : values.get();
        if (all == null) {
            all = new LinkedHashMap<>(4, 0.75f, true);
            values = new SoftReference<>(all);
            weight = only == null ? 0 : only.write().weight();
            if (only != null) {
                all.put(only.write().key(), only);
                only = null;
            }
        }
        return all;
    }

    /** The least recently used first. */
    Collection<Held> all() {
        Map<Key, Held> all = values == null ? null : values.get();
        return all != null ? all.values() : only != null ? List.of(only) : List.of();
    }
}

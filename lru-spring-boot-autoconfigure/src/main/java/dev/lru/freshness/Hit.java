package dev.lru.freshness;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import org.jspecify.annotations.Nullable;

/** An entry that was found with no {@link Call}, and the moment just before that. */
public record Hit(GuardedCache cache, Key key, Entry entry, long moment) {

    /** Null, counted as nothing, if the key is absent or this thread's lookup needs a call. */
    public static @Nullable Hit find(GuardedCache cache, Object key) {
        if (!Caller.current().isPlainReader()) {
            return null;
        }
        Key known = cache.key(key);
        long moment = Moments.now();
        Entry entry = cache.entries.entry(known, true);
        return entry == null ? null : new Hit(cache, known, entry, moment);
    }
}

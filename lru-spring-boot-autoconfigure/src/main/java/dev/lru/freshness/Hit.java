package dev.lru.freshness;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Purpose;
import dev.lru.freshness.ledger.Moments;
import org.jspecify.annotations.Nullable;

/** An entry that was found with no {@link Call}. Only a subscriber can tell whether it may have that entry. */
public final class Hit {

    final CacheView cache;
    final Key key;
    final Entry entry;

    /** Just before the lookup. */
    private final long moment;

    private Hit(CacheView cache, Key key, Entry entry, long moment) {
        this.cache = cache;
        this.key = key;
        this.entry = entry;
        this.moment = moment;
    }

    /** Null, counted as nothing, if the key is absent or this thread's lookup needs a call. */
    public static @Nullable Hit find(CacheView cache, Object key) {
        if (!Caller.isPlainReader()) {
            return null;
        }
        Entries entries = cache.guarded.entries;
        Key known = entries.key(key);
        long moment = Moments.now();
        Entry entry = entries.entry(known, Purpose.LOAD);
        return entry == null ? null : new Hit(cache, known, entry, moment);
    }

    public @Nullable Object value() {
        return cache.copyOut(entry.value());
    }

    public Freshness freshness() {
        return cache.freshness;
    }

    /** The start of the call that the lookup belongs to, made after the fact. It was in no other call. */
    public CallStart start() {
        return new CallStart(cache.freshness, null, null, null, null, moment, moment);
    }
}

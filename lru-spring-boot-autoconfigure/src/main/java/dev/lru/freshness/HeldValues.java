package dev.lru.freshness;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Write;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that one transaction has put or loaded in one cache, held back until it commits. They stay within the
 * cache's own bounds by forgetting, which is always safe. Guarded by the transaction.
 */
final class HeldValues {

    static final int MOST = 100_000;

    /** @param heldSince no write since this moment, not even the transaction's own, may concern the value */
    record Held(Write write, Author author, long heldSince) {

        boolean isOutdated() {
            return isWrittenSince(heldSince);
        }

        boolean isWrittenSince(long since) {
            GuardedCache cache = author.cache;
            return cache.isWritten(write.key(), since, author.losesTo)
                    || cache.freshness.journal.isAnyWritten(author.labels, since, Journal.NOBODY);
        }
    }

    private final Map<Key, Held> values = new LinkedHashMap<>(4, 0.75f, true);
    private long weight;

    @Nullable
    Held get(Key key) {
        return values.get(key);
    }

    /** Returns false if the value is heavier than the whole bound. */
    boolean add(Held held) {
        Entries entries = held.author().cache.entries;
        Held replaced = values.remove(held.write().key());
        weight -= replaced == null ? 0 : replaced.write().weight();
        long more = held.write().weight();
        if (!entries.fits(0, more)) {
            return false;
        }
        while (!values.isEmpty() && (values.size() == MOST || !entries.fits(values.size() + 1, weight + more))) {
            Iterator<Held> oldest = values.values().iterator();
            weight -= oldest.next().write().weight();
            oldest.remove();
        }
        if (entries.fits(1, more)) {
            values.put(held.write().key(), held);
            weight += more;
        }
        return true;
    }

    /** The least recently used first. */
    void addTo(List<Held> all) {
        values.forEach((key, held) -> all.add(held));
    }

    boolean anyStands() {
        return values.values().stream().anyMatch(held -> !held.isOutdated());
    }
}

package dev.lru.freshness;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Moments;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The direct lookups that missed on this thread, so that the put which follows a miss can be judged as the load that it
 * is. They are kept until the thread's web request ends.
 */
final class RecentMisses {

    static final long NONE = Moments.NEVER;

    static final int MOST = 10_000;

    /** The moment of each miss, by cache and key. It holds only JDK types, which pin no class loader. */
    private static final ThreadLocal<@Nullable Map<Long, Long>> MISSES = new ThreadLocal<>();

    private RecentMisses() {}

    /** A write since the lookup itself came before whatever the caller reads next. */
    static void add(GuardedCache cache, Object key) {
        Map<Long, Long> misses = MISSES.get();
        if (misses == null) {
            misses = new LinkedHashMap<>(4, 0.75f, true);
            MISSES.set(misses);
        }
        misses.put(id(cache, key), Moments.now());
        // A stack overflow may leave the map half changed.
        if (misses.size() > MOST && misses.remove(misses.keySet().iterator().next()) == null) {
            forgetAll();
        }
    }

    /** Forgets the key's miss, and returns its moment, or {@link #NONE}. */
    static long take(GuardedCache cache, Object key) {
        Map<Long, Long> misses = MISSES.get();
        return misses == null || misses.isEmpty() ? NONE : requireNonNullElse(misses.remove(id(cache, key)), NONE);
    }

    /** A thread that evicts a key itself does not race with itself when it puts that key later. */
    static void forget(GuardedCache cache, Invalidation evicted) {
        Map<Long, Long> misses = MISSES.get();
        if (misses != null && evicted instanceof Invalidation.OfKey one) {
            take(cache, one.key().object());
        } else if (misses != null) {
            misses.keySet().removeIf(id -> (int) (id >>> 32) == System.identityHashCode(cache));
        }
    }

    static void forgetAll() {
        MISSES.set(null);
    }

    private static long id(GuardedCache cache, Object key) {
        return ((long) System.identityHashCode(cache) << 32)
                | Integer.toUnsignedLong(Key.of(key).hashCode());
    }
}

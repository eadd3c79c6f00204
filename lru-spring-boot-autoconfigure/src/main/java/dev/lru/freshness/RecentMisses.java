package dev.lru.freshness;

import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Key;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;

/**
 * The direct lookups that missed on this thread, so that the put which follows one can be judged as the load that it is.
 * They are kept for a minute, or until the thread takes another web request.
 */
final class RecentMisses {

    static final long NONE = Moments.NEVER;

    private static final int MOST = 1_024;
    private static final int TICKS_KEPT = 600;

    /** A miss is its moment and its tick. */
    private static final int MOMENT = 0;

    private static final int TICK = 1;

    /** Those that were dropped for room are merged into one, which goes on with a bit for each. */
    private static final int BITS = 2;

    private static final int BIT_WORDS = 4_096;

    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.scheduler.Schedulers", RecentMisses.class.getClassLoader());

    private RecentMisses() {}

    static void add(GuardedCache cache, Object key) {
        // An event loop serves many callers in turn, and waits for no database between a miss and a put.
        if (cache.isPlainStore() && REACTOR && Schedulers.isInNonBlockingThread()) {
            return;
        }
        Map<Long, long[]> misses = Caller.misses();
        if (misses == null) {
            misses = new LinkedHashMap<>(4);
            Caller.misses(misses);
        }
        // A write since the lookup itself came before whatever the caller reads next.
        misses.put(id(cache, Key.of(key)), new long[] {Moments.now(), Housekeeper.tick()});
        if (misses.size() > MOST) {
            Long oldest = misses.keySet().iterator().next();
            long[] miss = misses.remove(oldest);
            if (miss != null) {
                drop(oldest, miss);
            } else {
                // A stack overflow has left the map half changed.
                misses.clear();
            }
        }
    }

    private static void drop(long id, long[] miss) {
        if (isRecent(miss)) {
            long[] dropped = Caller.droppedMisses();
            if (dropped == null || !isRecent(dropped)) {
                dropped = Arrays.copyOf(miss, BITS + BIT_WORDS);
                Caller.droppedMisses(dropped);
            }
            dropped[MOMENT] = Math.min(dropped[MOMENT], miss[MOMENT]);
            dropped[wordOf(id)] |= 1L << id;
        }
    }

    /** What the caller puts after a hit rests on that. */
    static void forget(GuardedCache cache, Object key) {
        Map<Long, long[]> misses = Caller.misses();
        if (misses != null && !misses.isEmpty()) {
            misses.remove(id(cache, Key.of(key)));
        }
    }

    /** Forgets the key's miss, and returns its moment, or {@link #NONE}. */
    static long take(GuardedCache cache, Key key) {
        Map<Long, long[]> misses = Caller.misses();
        if (misses == null) {
            return NONE;
        }
        long id = id(cache, key);
        long[] miss = misses.remove(id);
        long[] dropped = Caller.droppedMisses();
        if (miss == null && dropped != null && (dropped[wordOf(id)] & (1L << id)) != 0) {
            miss = dropped;
        }
        return miss != null && isRecent(miss) ? miss[MOMENT] : NONE;
    }

    private static boolean isRecent(long[] miss) {
        return Housekeeper.tick() - (int) miss[TICK] < TICKS_KEPT;
    }

    private static int wordOf(long id) {
        return BITS + ((int) (id >>> 6) & (BIT_WORDS - 1));
    }

    private static long id(GuardedCache cache, Key key) {
        return ((long) cache.serial << 32) | Integer.toUnsignedLong(key.hashCode());
    }
}

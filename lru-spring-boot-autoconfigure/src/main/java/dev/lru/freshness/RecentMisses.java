package dev.lru.freshness;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Key;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;

/**
 * The direct lookups that missed on this thread, so that the put which follows one can be judged as the load that it is.
 * They are kept until the thread takes another web request. In a plain store they count for a minute, since a put that
 * is wrongly taken for a load may be lost there, where elsewhere it costs a miss.
 */
final class RecentMisses {

    static final long NONE = Moments.NEVER;

    private static final int MOST = 1_024;

    /** A miss is its moment and its tick. */
    private static final int MOMENT = 0;

    private static final int TICK = 1;

    /** The last one goes on with its id, or 0. Its put usually comes next, so it then never enters the map. */
    private static final int ID = 2;

    private static final int ON_EVENT_LOOP = 3;

    /** Those that were dropped for room are merged into one, which goes on with a bit for each. */
    private static final int BITS = 2;

    private static final int BIT_WORDS = 4_096;

    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.scheduler.Schedulers", RecentMisses.class.getClassLoader());

    private RecentMisses() {}

    static void add(Caller caller, GuardedCache cache, Object key) {
        long[] last = caller.lastMiss();
        if (last == null) {
            last = new long[ON_EVENT_LOOP + 1];
            last[ON_EVENT_LOOP] = REACTOR && Schedulers.isInNonBlockingThread() ? 1 : 0;
            caller.lastMiss(last);
        }
        // An event loop serves many callers in turn, and waits for no database between a miss and a put.
        if (last[ON_EVENT_LOOP] != 0 && cache.isPlainStore()) {
            return;
        }
        long id = id(cache, Key.of(key));
        if (last[ID] != 0 && last[ID] != id) {
            keep(caller, cache, last[ID], Arrays.copyOf(last, ID));
        }
        // A write since the lookup itself came before whatever the caller reads next.
        last[MOMENT] = Moments.now();
        last[TICK] = cache.entries.tick();
        last[ID] = id;
    }

    private static void keep(Caller caller, GuardedCache cache, long id, long[] earlier) {
        Map<Long, long[]> misses = caller.misses();
        if (misses == null) {
            misses = new LinkedHashMap<>(4);
            caller.misses(misses);
        }
        misses.put(id, earlier);
        if (misses.size() > MOST) {
            Long oldest = misses.keySet().iterator().next();
            long[] miss = misses.remove(oldest);
            if (miss != null) {
                drop(caller, cache, oldest, miss);
            } else {
                // A stack overflow has left the map half changed.
                misses.clear();
            }
        }
    }

    private static void drop(Caller caller, GuardedCache cache, long id, long[] miss) {
        if (isRecent(miss, cache)) {
            long[] dropped = caller.droppedMisses();
            if (dropped == null || !isRecent(dropped, cache)) {
                dropped = Arrays.copyOf(miss, BITS + BIT_WORDS);
                caller.droppedMisses(dropped);
            }
            dropped[MOMENT] = Math.min(dropped[MOMENT], miss[MOMENT]);
            dropped[wordOf(id)] |= 1L << id;
        }
    }

    /** What the caller puts after a hit rests on that. */
    static void forget(Caller caller, GuardedCache cache, Object key) {
        long[] last = caller.lastMiss();
        if (last != null && (last[ID] != 0 || hasEarlier(caller))) {
            remove(caller, last, id(cache, Key.of(key)));
        }
    }

    /** Forgets the key's miss, and returns its moment, or {@link #NONE}. */
    static long take(Caller caller, GuardedCache cache, Key key) {
        long[] last = caller.lastMiss();
        if (last == null) {
            return NONE;
        }
        long id = id(cache, key);
        long[] miss = remove(caller, last, id);
        long[] dropped = caller.droppedMisses();
        if (miss == null && dropped != null && (dropped[wordOf(id)] & (1L << id)) != 0) {
            miss = dropped;
        }
        return miss != null && (!cache.isPlainStore() || isRecent(miss, cache)) ? miss[MOMENT] : NONE;
    }

    private static long @Nullable [] remove(Caller caller, long[] last, long id) {
        long[] earlier = hasEarlier(caller) ? requireNonNull(caller.misses()).remove(id) : null;
        if (last[ID] != id) {
            return earlier;
        }
        last[ID] = 0;
        return last;
    }

    private static boolean hasEarlier(Caller caller) {
        Map<Long, long[]> misses = caller.misses();
        return misses != null && !misses.isEmpty();
    }

    private static boolean isRecent(long[] miss, GuardedCache cache) {
        return cache.entries.tick() - (int) miss[TICK] < Housekeeper.TICKS_IN_A_MINUTE;
    }

    private static int wordOf(long id) {
        return BITS + ((int) (id >>> 6) & (BIT_WORDS - 1));
    }

    private static long id(GuardedCache cache, Key key) {
        return ((long) cache.serial << 32) | Integer.toUnsignedLong(key.hashCode());
    }
}

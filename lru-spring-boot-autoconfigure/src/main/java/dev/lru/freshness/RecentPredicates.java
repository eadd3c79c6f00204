package dev.lru.freshness;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The latest predicates by which one cache was evicted. The journal cannot hold them, as they name no keys. */
final class RecentPredicates {

    private static final int MOST = 128;

    /** One that is gone, for lack of memory or of room here, matches every key. */
    private record Eviction(long moment, long writer, SoftReference<Predicate<Object>> keys) {}

    private volatile List<Eviction> newestFirst = List.of();

    private volatile long latest;

    /** Runs under the cache's lock. */
    void add(Predicate<Object> keys, long writer) {
        List<Eviction> more = new ArrayList<>();
        more.add(new Eviction(Moments.next(), writer, new SoftReference<>(keys)));
        more.addAll(newestFirst);
        if (more.size() > MOST) {
            more.remove(MOST);
            more.set(MOST - 1, new Eviction(more.get(MOST - 1).moment(), Journal.NOBODY, new SoftReference<>(null)));
        }
        newestFirst = more;
        latest = more.get(0).moment();
    }

    /** The moment of the latest one, or 0. */
    long latest() {
        return latest;
    }

    /** Runs the application's predicates, so it is for outside the lock. */
    boolean anyMatches(Object key, long since, long excused) {
        if (latest <= since) {
            return false;
        }
        for (Eviction eviction : newestFirst) {
            if (eviction.moment() <= since) {
                break;
            }
            if ((eviction.writer() != excused || excused == Journal.NOBODY)
                    && mayMatch(eviction.keys().get(), key)) {
                return true;
            }
        }
        return false;
    }

    static boolean mayMatch(@Nullable Predicate<Object> keys, Object key) {
        try {
            return keys == null || keys.test(key);
        } catch (RuntimeException failure) {
            // Its owner is long gone, and this caller is not to blame.
            return true;
        }
    }
}

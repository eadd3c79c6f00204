package dev.lru.freshness.ledger;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The latest predicates by which one cache was evicted. They name no keys, so each is a test beside its moment. */
public final class RecentPredicates {

    private static final int MOST = 128;

    /** A predicate that is gone, for lack of memory or of room here, matches every key. */
    private record Stamped(long moment, SoftReference<Predicate<Object>> keys) {}

    private volatile List<Stamped> newestFirst = List.of();
    private volatile long latest;

    /** Runs under the cache's lock. */
    public void add(Predicate<Object> keys, Writer writer) {
        long moment = Moments.next();
        List<Stamped> more = new ArrayList<>();
        more.add(new Stamped(moment, new SoftReference<>(keys)));
        more.addAll(newestFirst);
        if (more.size() > MOST) {
            more.remove(MOST);
            more.get(MOST - 1).keys().clear();
        }
        newestFirst = more;
        latest = moment;
        writer.wrote(moment, 0);
    }

    /** The moment of the latest predicate, or 0. */
    public long latest() {
        return latest;
    }

    /** Runs the application's predicates, so it is for outside the lock. */
    public boolean anyMatches(Object key, long since, Writer asker) {
        return latest > since
                && newestFirst.stream().takeWhile(each -> each.moment() > since).anyMatch(each -> {
                    Predicate<Object> keys = each.keys().get();
                    return keys == null || (asker.excusing(each.moment()) > since && mayMatch(keys, key));
                });
    }

    public static boolean mayMatch(Predicate<Object> keys, Object key) {
        try {
            return keys.test(key);
        } catch (RuntimeException failure) {
            // The predicate's owner is long gone, and this caller is not to blame.
            return true;
        }
    }
}

package dev.lru.diagnostics;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts the entries that one piece of work evicts from watched caches, whatever other threads do meanwhile. */
public final class RemovalCount {

    private static final ThreadLocal<@Nullable AtomicLong> COUNT = new ThreadLocal<>();

    private RemovalCount() {}

    /** Runs the work, and returns how many entries it evicted or cleared, with the entries that depended on them. */
    public static long of(Runnable work) {
        AtomicLong count = new AtomicLong();
        COUNT.set(count);
        try {
            work.run();
        } finally {
            COUNT.remove();
        }
        return count.get();
    }

    static void add(int entries) {
        AtomicLong count = COUNT.get();
        if (count != null) {
            count.addAndGet(entries);
        }
    }
}

package dev.lru.freshness;

import dev.lru.core.load.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a plain store that lives in Redis alone. Each future ends in time, with a failure if Redis is away. A
 * future may complete on an I/O thread, so the application's code must follow it on the {@link #executor}.
 */
public interface SharedEntries {

    /** What Redis holds for a key. */
    interface Stored {

        /** Deserializes the value. Returns {@code ABSENT} if there is none, or none that can be read. */
        @Nullable
        Object value();
    }

    /** The right to store a loaded value. Any write of the key voids it. */
    interface Lease {

        CompletableFuture<?> fill(@Nullable Object value, long lifetimeNanos);

        CompletableFuture<?> leaveEmpty();

        /** Like {@link #leaveEmpty} if the lease is still held. Nobody waits for it. */
        void release();
    }

    /** The calls of one bulk call. Each has a time limit, which must not run out behind thousands of the others. */
    final class Pipeline {

        private static final int MOST_UNDER_WAY = 250;

        private final List<CompletableFuture<?>> underWay = new ArrayList<>();

        /** Blocks now and then, and throws the failure of any call so far. */
        public void add(CompletableFuture<?> call) {
            underWay.add(call);
            if (underWay.size() == MOST_UNDER_WAY) {
                awaitAll();
            }
        }

        public void awaitAll() {
            underWay.forEach(Futures::join);
            underWay.clear();
        }
    }

    /**
     * A value, or else the right to load it.
     *
     * @param lease null if there is a value, or another caller is loading the key
     */
    record Grant(@Nullable Object value, @Nullable Lease lease) {}

    CompletableFuture<Stored> get(Object key);

    CompletableFuture<?> put(Object key, @Nullable Object value, long lifetimeNanos);

    /** Gives the present value, or {@code ABSENT} if this one was put. */
    CompletableFuture<@Nullable Object> putIfAbsent(Object key, @Nullable Object value, long lifetimeNanos);

    /**
     * Gives the value, or takes the key's lease.
     *
     * @param waits whether to wait while another instance loads the key
     */
    CompletableFuture<Grant> getOrLease(Object key, boolean waits);

    CompletableFuture<Boolean> evict(Object key);

    /** Evicts the keys that match, or all for null. It blocks, and returns whether there were any. */
    boolean evictAll(@Nullable Predicate<Object> keys);

    Executor executor();
}

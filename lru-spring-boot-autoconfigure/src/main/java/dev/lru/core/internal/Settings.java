package dev.lru.core.internal;

import dev.lru.core.Lru;
import dev.lru.core.LruClock;
import dev.lru.core.RemovalListener;
import dev.lru.core.Weigher;
import dev.lru.core.inspect.Features;
import dev.lru.core.order.KeepRecent;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a cache is built from.
 *
 * @param hasOwnBound false if the capacity is merely the default
 * @param weigher null without a weight bound
 * @param answers the failures that are the source's answer, and so are never hidden by an old value
 * @param maxLoadWaitNanos how long a plain annotated call waits for another caller's load
 * @param transactional null if that depends on whether an annotation names the cache
 */
public record Settings<K, V>(
        int capacity,
        long maxWeight,
        boolean hasOwnBound,
        @Nullable Weigher<? super K, ? super V> weigher,
        Lifetimes<K, V> lifetimes,
        KeepRecent keepRecent,
        Predicate<Throwable> answers,
        long maxLoadWaitNanos,
        @Nullable Boolean transactional,
        Features features,
        LruClock clock,
        List<RemovalListener<? super K, ? super V>> listeners) {

    public static final long NO_MAX_WEIGHT = Long.MAX_VALUE;

    public static void checkBound(String name, long bound) {
        if (bound < 0) {
            throw new IllegalArgumentException(name + " cannot be negative, but is " + bound);
        }
    }

    public Lru<K, V> newCache() {
        return new Engine<>(this);
    }

    /** The entry's weight, which is 1 without a weight bound. */
    long weigh(K key, @Nullable V value) {
        if (weigher == null) {
            return 1;
        }
        long weight;
        try {
            weight = weigher.weigh(key, value);
        } catch (RuntimeException failure) {
            throw new IllegalStateException("The weigher failed, so the value was not stored", failure);
        }
        if (weight < 0) {
            throw new IllegalArgumentException(
                    "The weigher returned the negative weight " + weight + ", so the value was not stored");
        }
        return weight;
    }

    /** A failure that cannot be classified reaches its caller. */
    boolean isAnswer(Throwable failure) {
        try {
            return answers.test(failure);
        } catch (RuntimeException broken) {
            System.getLogger(Lru.class.getName())
                    .log(System.Logger.Level.WARNING, "The answerIf predicate failed", broken);
            return true;
        }
    }
}

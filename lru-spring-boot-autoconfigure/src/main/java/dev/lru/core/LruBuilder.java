package dev.lru.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.core.inspect.Features;
import dev.lru.core.internal.Bookkeeping;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Settings;
import dev.lru.core.load.Failures;
import dev.lru.core.order.KeepRecent;
import dev.lru.core.size.RetainedSize;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds an {@link Lru}. A bad or contradictory setting throws {@link IllegalArgumentException}. */
public final class LruBuilder<K, V> {

    private static final int DEFAULT_CAPACITY = 10_000;

    private final List<RemovalListener<? super K, ? super V>> listeners = new ArrayList<>();
    private @Nullable Integer capacity;
    private long maxWeight = Settings.NO_MAX_WEIGHT;
    private @Nullable Weigher<? super K, ? super V> weigher;
    private long afterWriteNanos = Lifetimes.NEVER;
    private long afterAccessNanos = Lifetimes.NEVER;
    private @Nullable Long emptyNanos;
    private long refreshNanos = Lifetimes.NEVER;
    private long graceNanos;
    private @Nullable Lifetime<? super K, ? super V> lifetime;
    private KeepRecent keepRecent = KeepRecent.ALL;
    private Predicate<Throwable> answers = Failures::isAnswer;
    private long maxLoadWaitNanos = TimeUnit.SECONDS.toNanos(2);
    private @Nullable Boolean transactional;
    private double verify;
    private boolean autoEvict;
    private boolean shared;
    private boolean copy;
    private LruClock clock = LruClock.SYSTEM;

    LruBuilder() {}

    /** The most entries to hold; 0 stores nothing. The default is 10,000, or no bound if a weight bound is set. */
    public LruBuilder<K, V> capacity(int capacity) {
        Settings.checkBound("capacity", capacity);
        this.capacity = capacity;
        return this;
    }

    /** The most weight to hold. Unless a weigher is set, that is the estimated bytes of key, value and bookkeeping. */
    public LruBuilder<K, V> maxWeight(long maxWeight) {
        Settings.checkBound("maxWeight", maxWeight);
        this.maxWeight = maxWeight;
        return this;
    }

    /** Replaces the built-in estimate of an entry's bytes. It is used only with {@link #maxWeight}. */
    public LruBuilder<K, V> weigher(Weigher<? super K, ? super V> weigher) {
        this.weigher = requireNonNull(weigher, "weigher");
        return this;
    }

    /**
     * Keeps only so many of the most recently used entries in exact order. They are never evicted for room, and the
     * others are kept by the load time that they are likely to save.
     */
    public LruBuilder<K, V> keepRecent(int entries) {
        keepRecent = KeepRecent.entries(entries);
        return this;
    }

    /** Like {@link #keepRecent}, for a share of the entries held, from 0 to 1. The default is 1: an exact LRU. */
    public LruBuilder<K, V> keepRecentShare(double share) {
        keepRecent = KeepRecent.share(share);
        return this;
    }

    /** How long an entry lives after it is written. */
    public LruBuilder<K, V> expireAfterWrite(Duration duration) {
        afterWriteNanos = nanos("expireAfterWrite", duration);
        return this;
    }

    /** How long an entry lives after its last hit or write. */
    public LruBuilder<K, V> expireAfterAccess(Duration duration) {
        afterAccessNanos = nanos("expireAfterAccess", duration);
        return this;
    }

    /**
     * Takes the place of {@link #expireAfterWrite} for null, and for an empty {@code Optional}, collection, map,
     * array or Spring Data page.
     */
    public LruBuilder<K, V> expireNullsAfter(Duration duration) {
        emptyNanos = nanos("expireNullsAfter", duration);
        return this;
    }

    /** Gives each entry a lifetime of its own. The shortest one that applies to an entry wins. */
    public LruBuilder<K, V> lifetime(Lifetime<? super K, ? super V> lifetime) {
        this.lifetime = requireNonNull(lifetime, "lifetime");
        return this;
    }

    /**
     * The age at which the next caller with a loader reloads an entry, while the others get the old value. If that
     * load fails, its caller gets the old value too. Entries that are written together come due up to a fifth early.
     */
    public LruBuilder<K, V> refreshAfterWrite(Duration duration) {
        refreshNanos = nanos("refreshAfterWrite", duration);
        return this;
    }

    /** How long past its expiry a value stands in for a failing load. A removed value never does. */
    public LruBuilder<K, V> staleIfError(Duration duration) {
        graceNanos = nanos("staleIfError", duration);
        return this;
    }

    /**
     * Chooses the failures that are an answer rather than an outage. An answer reaches the caller and drops the entry,
     * where {@link #staleIfError} or a refresh would otherwise serve the old value. By default those are exceptions that
     * say "not found" or "denied", or that carry an HTTP status from 400 to 499 other than 408, 425 and 429.
     */
    public LruBuilder<K, V> answerIf(Predicate<Throwable> isAnswer) {
        answers = requireNonNull(isAnswer, "isAnswer");
        return this;
    }

    /** How long a plain {@code @Cacheable} call waits for another caller's load. The default is 2 seconds; 0 never waits. */
    public LruBuilder<K, V> maxLoadWait(Duration duration) {
        maxLoadWaitNanos = Math.min(nanos("maxLoadWait", duration), Load.UNLIMITED - 1);
        return this;
    }

    /**
     * Whether Spring's {@code Cache} holds direct puts back until their transaction commits. False makes every put and
     * load act at once. By default, direct puts are held back only in a cache that an annotation names.
     */
    public LruBuilder<K, V> transactional(boolean transactional) {
        this.transactional = transactional;
        return this;
    }

    /** The share of an annotated method's hits, from 0 to 1, that also run the method to check the cached value. */
    public LruBuilder<K, V> verify(double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException("verify is a share from 0 to 1, but is " + share);
        }
        verify = share;
        return this;
    }

    /**
     * Whether an entry of Spring's {@code Cache} goes when the application writes the rows that it was read from. SQL is
     * watched only if the property {@code auto-evict} is on for some cache. Without that, a load throws.
     */
    public LruBuilder<K, V> autoEvict(boolean autoEvict) {
        this.autoEvict = autoEvict;
        return this;
    }

    /** Whether Spring's {@code Cache} keeps its values in Redis too, for all instances. */
    public LruBuilder<K, V> shared(boolean shared) {
        this.shared = shared;
        return this;
    }

    /** Whether each caller of Spring's {@code Cache} gets its own copy of a value. */
    public LruBuilder<K, V> copy(boolean copy) {
        this.copy = copy;
        return this;
    }

    /** The time by which entries age, and loads are timed. */
    public LruBuilder<K, V> clock(LruClock clock) {
        this.clock = requireNonNull(clock, "clock");
        return this;
    }

    /** Adds a listener. Listeners are called in the order in which they were added. */
    public LruBuilder<K, V> removalListener(RemovalListener<? super K, ? super V> listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /** Builds an empty cache. */
    public Lru<K, V> build() {
        boolean weighted = maxWeight != Settings.NO_MAX_WEIGHT;
        Weigher<? super K, ? super V> chosen = weigher != null ? weigher : LruBuilder::bytesOf;
        return new Settings<K, V>(
                        requireNonNullElse(capacity, weighted ? Integer.MAX_VALUE : DEFAULT_CAPACITY),
                        maxWeight,
                        capacity != null || weighted,
                        weighted ? chosen : null,
                        lifetimes(),
                        keepRecent,
                        answers,
                        maxLoadWaitNanos,
                        transactional,
                        new Features(verify, autoEvict, shared, copy),
                        clock,
                        List.copyOf(listeners))
                .newCache();
    }

    private Lifetimes<K, V> lifetimes() {
        Lifetimes<K, V> lifetimes = new Lifetimes<>(
                afterWriteNanos,
                afterAccessNanos,
                requireNonNullElse(emptyNanos, afterWriteNanos),
                lifetime,
                refreshNanos,
                graceNanos);
        boolean refreshes = refreshNanos != Lifetimes.NEVER;
        if (refreshes && refreshNanos >= afterWriteNanos) {
            throw new IllegalArgumentException(
                    "refreshAfterWrite must be shorter than expireAfterWrite, or entries expire before any refresh");
        }
        if (graceNanos > 0 && !lifetimes.expires()) {
            throw new IllegalArgumentException("staleIfError needs an expiry: it counts from the end of a lifetime");
        }
        return lifetimes;
    }

    private static long bytesOf(Object key, @Nullable Object value) {
        return Math.min(RetainedSize.of(key, value), Long.MAX_VALUE - Bookkeeping.ENTRY) + Bookkeeping.ENTRY;
    }

    private static long nanos(String setting, Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(setting + " cannot be negative, but is " + duration);
        }
        return TimeUnit.NANOSECONDS.convert(duration);
    }
}

package dev.lru.shared;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.codec.UnfitValueException;
import dev.lru.core.load.Futures;
import dev.lru.freshness.SharedEntries;
import dev.lru.shared.SharedCounts.Count;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.RedisConnectionFailureException;

/** The entries of one shared plain store, by way of {@code store.lua}. The ledger has no part in them. */
final class RedisEntries implements SharedEntries {

    private static final byte[] NOTHING = {};

    /** A record's kind, the time of its expiry and its term come before its content. */
    private static final int CONTENT_AT = 1 + Double.BYTES + RedisSession.TERM_BYTES;

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final SharedTier tier;
    private final Membership membership;
    private final Packing packing;
    private final String kind;
    private final long idleMillis;

    RedisEntries(SharedTier tier, Packing packing, long idleNanos) {
        this.tier = tier;
        this.packing = packing;
        membership = tier.membership;
        kind = "p:" + packing.cacheId() + ":";
        idleMillis = idleNanos == Long.MAX_VALUE ? 0 : Math.max(1, SharedTier.millisOf(idleNanos));
    }

    @Override
    public CompletableFuture<Stored> get(Object key) {
        byte[] name = nameOf(key);
        return run("get", name, NOTHING, 0, NOTHING).thenApply(record -> () -> counted(valueIn(record, name)));
    }

    @Override
    public CompletableFuture<?> put(Object key, @Nullable Object value, long lifetimeNanos) {
        byte[] name = nameOf(key);
        return run("put", name, seal(key, value, name), millisOf(lifetimeNanos), NOTHING);
    }

    @Override
    public CompletableFuture<@Nullable Object> putIfAbsent(Object key, @Nullable Object value, long lifetimeNanos) {
        byte[] name = nameOf(key);
        return putIfAbsent(name, seal(key, value, name), millisOf(lifetimeNanos), NOTHING);
    }

    /** @param unreadable a record that counts as absent */
    private CompletableFuture<@Nullable Object> putIfAbsent(
            byte[] name, byte[] content, long millis, byte[] unreadable) {
        return run("putIfAbsent", name, content, millis, unreadable)
                .thenComposeAsync(
                        record -> {
                            Object present = valueIn(record, name);
                            return present == ABSENT && record.length > 0
                                    ? putIfAbsent(name, content, millis, record)
                                    : CompletableFuture.<@Nullable Object>completedFuture(counted(present));
                        },
                        tier.threads);
    }

    @Override
    public CompletableFuture<Grant> getOrLease(Object key, boolean waits) {
        return getOrLease(new RedisLease(key, nameOf(key)), waits, NOTHING);
    }

    private CompletableFuture<Grant> getOrLease(RedisLease lease, boolean waits, byte[] unreadable) {
        return run("lease", lease.name, lease.record, membership.patience.toMillis(), unreadable)
                .thenComposeAsync(record -> grant(lease, waits, record), tier.threads);
    }

    private CompletableFuture<Grant> grant(RedisLease lease, boolean waits, byte[] record) {
        if (record.length == 0) {
            membership.renewals.add(lease);
            return CompletableFuture.completedFuture(new Grant(ABSENT, lease));
        } else if (record[0] != StoredRecord.LEASE) {
            Object value = valueIn(record, lease.name);
            return value == ABSENT
                    ? getOrLease(lease, waits, record)
                    : CompletableFuture.completedFuture(new Grant(counted(value), null));
        }
        return waits && System.nanoTime() - lease.askedAtNanos < SharedTier.LONGEST_WAIT_NANOS
                ? tier.threads.pause(PAUSE_NANOS).thenCompose(paused -> getOrLease(lease, true, NOTHING))
                : CompletableFuture.completedFuture(new Grant(ABSENT, null));
    }

    @Override
    public CompletableFuture<Boolean> evict(Object key) {
        return delete(nameOf(key));
    }

    private CompletableFuture<Boolean> delete(byte[] name) {
        return run("evict", name, NOTHING, 0, NOTHING).thenApply(record -> record.length > 0);
    }

    @Override
    public boolean evictAll(@Nullable Predicate<Object> keys) {
        AtomicBoolean any = new AtomicBoolean();
        Pipeline evicts = new Pipeline();
        for (String cursor = "0"; cursor != null; ) {
            String from = cursor;
            RedisSession.KeyPage page = Futures.join(call(session -> session.scan("*:" + kind + "*", from)));
            for (byte[] name : page.keys()) {
                if (keys == null || mayMatch(name, keys)) {
                    evicts.add(delete(name).thenAccept(found -> any.compareAndSet(false, found)));
                }
            }
            cursor = page.next();
        }
        evicts.awaitAll();
        return any.get();
    }

    /** A running load, and a record that cannot be read, show no key. */
    private boolean mayMatch(byte[] name, Predicate<Object> keys) {
        List<?> entry = entryIn(Futures.join(run("peek", name, NOTHING, 0, NOTHING)), name);
        return entry == null || keys.test(entry.get(0));
    }

    @Override
    public Executor executor() {
        return tier.threads;
    }

    // Bytes

    private byte[] nameOf(Object key) {
        byte[] name = packing.nameOf(requireNonNull(key, "A cache key cannot be null"), 0);
        if (name == null) {
            packing.counts.add(Count.UNFIT_KEYS);
            throw new IllegalArgumentException("The shared store '" + packing.counts.cache()
                    + "' cannot use a key of type " + key.getClass().getName()
                    + ", which has no stable form. Use a string, a number or a record.");
        }
        return packing.redisKey(kind, name);
    }

    /** The key is sealed with the value, so that a predicate can be tested on it. */
    private byte[] seal(Object key, @Nullable Object value, byte[] name) {
        try {
            byte[] sealed = packing.seal(NOTHING, new ArrayList<>(Arrays.asList(key, value)), name);
            packing.counts.add(Count.STORES);
            return sealed;
        } catch (UnfitValueException unfit) {
            packing.counts.add(Count.UNFIT_VALUES);
            throw new IllegalArgumentException(
                    "The shared store '" + packing.counts.cache() + "' cannot keep this value: " + unfit.getMessage(),
                    unfit);
        }
    }

    private @Nullable List<?> entryIn(byte[] record, byte[] name) {
        return record.length > CONTENT_AT
                        && packing.open(NOTHING, Arrays.copyOfRange(record, CONTENT_AT, record.length), name)
                                instanceof List<?> entry
                ? entry
                : null;
    }

    private @Nullable Object valueIn(byte[] record, byte[] name) {
        List<?> entry = entryIn(record, name);
        return entry == null ? ABSENT : entry.get(1);
    }

    private @Nullable Object counted(@Nullable Object value) {
        packing.counts.add(value == ABSENT ? Count.MISSES : Count.HITS);
        return value;
    }

    /** An entry that only has to be used now and then lives for as long as it is. */
    private long millisOf(long lifetimeNanos) {
        return lifetimeNanos == Long.MAX_VALUE && idleMillis > 0
                ? TimeUnit.NANOSECONDS.toMillis(lifetimeNanos)
                : SharedTier.millisOf(lifetimeNanos);
    }

    // Calls

    private CompletableFuture<byte[]> run(String step, byte[] name, byte[] content, long millis, byte[] seen) {
        long idle = step.equals("peek") ? 0 : idleMillis;
        return call(
                session -> session.onStore(name, text(step), content, text(millis), text(idle), seen, session.term()));
    }

    private static byte[] text(Object word) {
        return word.toString().getBytes(StandardCharsets.US_ASCII);
    }

    private <T> CompletableFuture<T> call(Function<RedisSession, CompletableFuture<T>> command) {
        tier.startIfNeverStarted();
        RedisSession session = membership.sessionForCalls();
        if (session == null) {
            return CompletableFuture.failedFuture(failure("Redis is away, so the call did nothing", null));
        }
        membership.queue.calls.increment();
        long sentAtNanos = System.nanoTime();
        return tier.threads
                .within(membership.timeout.toNanos(), command.apply(session))
                .handle((reply, cause) -> {
                    if (membership.noteCall(cause == null, sentAtNanos)) {
                        return reply;
                    }
                    throw cause instanceof TimeoutException
                            ? failure(
                                    "Redis did not answer within lru.redis.timeout, so a write may or may not have"
                                            + " taken effect",
                                    null)
                            : failure("the call to Redis failed", cause);
                });
    }

    private RuntimeException failure(String reason, @Nullable Throwable cause) {
        String message = "The shared store '" + packing.counts.cache() + "' cannot be used: " + reason;
        return cause == null
                ? new RedisConnectionFailureException(message)
                : new RedisConnectionFailureException(message, cause);
    }

    /** Running it renews it. */
    @SuppressWarnings("FutureReturnValueIgnored") // A lease that is neither renewed nor released expires.
    private final class RedisLease implements Lease, Runnable {

        final byte[] name;
        final byte[] record = ByteBuffer.allocate(1 + Long.BYTES)
                .put(StoredRecord.LEASE)
                .putLong(LedgerStep.randomId())
                .array();
        final long askedAtNanos = System.nanoTime();
        private final Object key;

        RedisLease(Object key, byte[] name) {
            this.key = key;
            this.name = name;
        }

        @Override
        public CompletableFuture<?> fill(@Nullable Object value, long lifetimeNanos) {
            byte[] content = seal(key, value, name);
            membership.renewals.remove(this);
            return RedisEntries.this.run("fill", name, content, millisOf(lifetimeNanos), record);
        }

        @Override
        public void run() {
            RedisEntries.this.run("renew", name, NOTHING, membership.patience.toMillis(), record);
        }

        @Override
        public CompletableFuture<?> leaveEmpty() {
            membership.renewals.remove(this);
            return RedisEntries.this.run("release", name, NOTHING, 0, record);
        }

        @Override
        public void release() {
            if (membership.renewals.contains(this)) {
                leaveEmpty();
            }
        }
    }
}

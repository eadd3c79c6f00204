package dev.lru.shared;

import dev.lru.codec.Secret;
import dev.lru.codec.ValueCodec;
import dev.lru.freshness.CacheView;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.SharedLedger;
import dev.lru.invalidation.redis.LettuceConnector;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** This instance's part in the values that all instances share. The link starts and stops it. */
public final class SharedTier implements SharedLedger {

    /** Changes with the layout of the ledger, a record or a key's name. Each format has keys of its own. */
    static final int FORMAT = 1;

    /** The time to live of a value whose cache has no lifetime. */
    static final long DEFAULT_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** No instance can see whether a load elsewhere needs the caller that waits for it, so each wait has an end. */
    static final long LONGEST_WAIT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final Duration FIRST_USE_LIMIT = Duration.ofSeconds(3);

    final long self = LedgerStep.randomId();
    final String prefix;
    final Secret secret;
    final Membership membership;

    final ReplyThreads threads = new ReplyThreads();

    private final byte[] channel;
    private final SingletonSupplier<InvalidationLink> link;
    private final List<SharedCounts> caches = new CopyOnWriteArrayList<>();
    private final List<Consumer<SharedCounts>> subscribers = new ArrayList<>();
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    /** Null while stopped. */
    private @Nullable LettuceConnector connector;

    private CountDownLatch tried = new CountDownLatch(1);
    private volatile boolean startedOnce;

    /**
     * @param link is asked for only once Redis is needed
     * @throws IllegalArgumentException if no key can have the channel's hash slot
     */
    public SharedTier(
            String channel, Secret secret, Duration maxStaleness, Duration timeout, Supplier<InvalidationLink> link) {
        this.channel = channel.getBytes(StandardCharsets.UTF_8);
        this.secret = secret;
        this.link = SingletonSupplier.of(link);
        prefix = hashTagged(channel) + ":" + FORMAT + ":";
        membership = new Membership(
                (prefix + "ledger").getBytes(StandardCharsets.UTF_8),
                self,
                maxStaleness,
                timeout,
                () -> this.link.obtain().dropCopies());
    }

    /** One script reads the ledger and a value, and publishes, so in a cluster all have the channel's hash slot. */
    private static String hashTagged(String channel) {
        if (channel.matches("(?s)[^{]*\\{[^}]+}.*")) {
            return channel;
        } else if (channel.isEmpty() || channel.contains("}")) {
            throw new IllegalArgumentException("The channel is empty, or has a brace that closes no hash tag.");
        }
        return "{" + channel + "}";
    }

    /** Moves a cache's values to Redis. Caches of different managers stay apart, even if they have one name. */
    public void share(String manager, CacheView cache, ValueCodec codec) {
        SharedCounts counts = new SharedCounts(manager, cache.name());
        Packing packing = new Packing(this, counts, codec);
        cache.shareIn(new RedisValues(this, packing), idleNanos -> new RedisEntries(this, packing, idleNanos));
        synchronized (subscribers) {
            caches.add(counts);
            subscribers.forEach(subscriber -> subscriber.accept(counts));
        }
    }

    /** Whether nothing has been logged about the subject yet. */
    boolean isNews(String subject) {
        return logged.size() < 1000 && logged.add(subject);
    }

    /** Rounds up, so that only a lifetime of nothing is none. */
    static long millisOf(long nanos) {
        return nanos == Long.MAX_VALUE ? DEFAULT_MILLIS : nanos <= 0 ? 0 : 1 + TimeUnit.NANOSECONDS.toMillis(nanos - 1);
    }

    /** Whether the reply came in time. The future ends on a thread that may run the application's code. */
    CompletableFuture<Boolean> inTime(CompletableFuture<?> reply, long sentAtNanos) {
        return threads.within(membership.nanosLeft(sentAtNanos), reply)
                .handleAsync((answer, failure) -> membership.noteCall(failure == null, sentAtNanos), threads);
    }

    // Starting and stopping

    @Override
    public void start(Duration limit) {
        // Not under the monitor, since this may create beans.
        LettuceConnector model = (LettuceConnector) link.obtain().connector();
        CountDownLatch awaited;
        synchronized (this) {
            if (connector == null) {
                connector = model.another();
                threads.start();
                tried = new CountDownLatch(1);
                membership.start(connector, tried);
            }
            awaited = tried;
        }
        try {
            awaited.await(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        startedOnce = true;
    }

    /** A plain store has nowhere else to go, so one that is used during start-up cannot wait for the link. */
    void startIfNeverStarted() {
        if (!startedOnce) {
            start(FIRST_USE_LIMIT);
        }
    }

    @Override
    public synchronized void stop(Duration limit) {
        if (connector != null) {
            membership.leave(limit);
            connector.release();
            connector = null;
            threads.stop(limit);
        }
    }

    // The ledger

    @Override
    public void recordOwn(long label) {
        membership.queue.write(label, true);
    }

    @Override
    public void recordForeign(long label) {
        membership.queue.write(label, false);
    }

    @Override
    public void voidAll() {
        membership.queue.voidAll();
    }

    @Override
    public void flush() {
        membership.queue.flush();
    }

    @Override
    public boolean announce(long[] labels, byte[] message) throws InterruptedException {
        RedisSession session = membership.session();
        Set<Long> written = new HashSet<>();
        Arrays.stream(labels).forEach(label -> StepQueue.addWithWhole(written, label));
        LedgerStep step = LedgerStep.announcement(written, channel, message);
        if (session == null || !membership.queue.add(step)) {
            return false;
        }
        flush();
        try {
            // The rest of the link's patience is for publishing in its own way.
            step.answer.get(membership.patience.toNanos() / 3 * 2, TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException failure) {
            membership.breakOff(session, failure);
            return false;
        }
    }

    @Override
    public boolean knows(byte[] position) {
        return Position.of(position).epoch() == membership.timeline.epoch();
    }

    @Override
    public void reached(byte[] position) {
        membership.timeline.add(Position.of(position));
    }

    // What operators see

    /** Whether calls use Redis now. */
    public boolean isUp() {
        return membership.sessionForCalls() != null;
    }

    /** The scripts sent to Redis, those for the link's messages and heartbeats included. */
    public long calls() {
        return membership.queue.calls.sum();
    }

    /** The calls that timed out or failed. */
    public long failures() {
        return membership.failedCalls.sum();
    }

    /** How often this instance has found every shared value void. */
    public long voids() {
        return membership.voids.sum();
    }

    public List<SharedCounts> caches() {
        return List.copyOf(caches);
    }

    /** Runs the action for each shared cache, now and as more are made. */
    public void forEachCache(Consumer<SharedCounts> action) {
        synchronized (subscribers) {
            subscribers.add(action);
            caches.forEach(action);
        }
    }
}

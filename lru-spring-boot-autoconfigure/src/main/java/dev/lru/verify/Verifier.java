package dev.lru.verify;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.core.inspect.Inspection;
import dev.lru.freshness.CheckedEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Gives caches their checks, and turns their mismatches into findings. An application has one. */
public final class Verifier implements ManagerAttachment, Ordered {

    private static final Log logger = LogFactory.getLog(Verifier.class);

    /** Further mismatches are discarded while so many wait for a write to end. */
    private static final int MOST_WAITING = 1_000;

    /** @param dueAt when every eviction that a peer had sent by the time of the mismatch has arrived */
    private record Waiting(Mismatch mismatch, long dueAt) {

        boolean isDue() {
            return System.nanoTime() - dueAt >= 0 && !mismatch.mayYetBeEvicted();
        }
    }

    final boolean checksEveryHit;
    private final Supplier<Duration> maxStaleness;
    private final Set<Explanation.Topic> logged = ConcurrentHashMap.newKeySet();

    private final Set<String> testTransactions = ConcurrentHashMap.newKeySet();

    /** Held while a mismatch is judged, so that the evict of one finding is seen by the next mismatch. */
    private final ReentrantLock lock = new ReentrantLock();

    private final List<Waiting> waiting = new ArrayList<>();
    private final Map<Explanation.Topic, String> untaken = new LinkedHashMap<>();
    private boolean settlesInBackground;

    /**
     * @param checksEveryHit whether every cache that has any share has all its hits checked, as in a test
     * @param maxStaleness the longest that an eviction takes to come from another instance
     */
    public Verifier(boolean checksEveryHit, Supplier<Duration> maxStaleness) {
        this.checksEveryHit = checksEveryHit;
        this.maxStaleness = maxStaleness;
    }

    /** Before the meters, which ask whether a cache is checked. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void attach(LruCacheManager manager) {
        manager.forEachCache(cache -> {
            double share = Inspection.of(cache.getNativeCache()).features().verify();
            if (share > 0) {
                CheckedEntry.watch(
                        requireNonNull(CacheInternals.behind(cache)),
                        new CacheChecks(this, cache.getName(), checksEveryHit ? 1 : share));
            }
        });
    }

    /** Has hits checked in the transactions of this name as if each write were committed. It needs spring-tx. */
    public void addTestTransaction(String name) {
        testTransactions.add(name);
    }

    boolean isInTestTransaction() {
        String name = testTransactions.isEmpty() ? null : TransactionSynchronizationManager.getCurrentTransactionName();
        return name != null && testTransactions.contains(name);
    }

    void judge(Mismatch mismatch) {
        long delay = mismatch.entry().hasPeers() ? maxStaleness.get().toNanos() : 0;
        Waiting next = new Waiting(mismatch, System.nanoTime() + delay);
        locked(() -> {
            if (next.isDue()) {
                conclude(mismatch, true);
            } else if (waiting.size() >= MOST_WAITING) {
                mismatch.cache().count(CheckOutcome.DISCARDED);
            } else {
                waiting.add(next);
                if (!settlesInBackground) {
                    settlesInBackground = true;
                    CheckedEntry.repeatInBackground(this::settleInBackground);
                }
            }
        });
    }

    /** Judges the mismatches that have nothing more to wait for. */
    void settle() {
        locked(() -> waiting.removeIf(each -> {
            boolean due = each.isDue();
            boolean over = due || each.mismatch().racedAWrite();
            if (over) {
                conclude(each.mismatch(), due);
            }
            return over;
        }));
    }

    private boolean settleInBackground() {
        boolean[] done = {false};
        locked(() -> {
            settle();
            done[0] = waiting.isEmpty();
            settlesInBackground = !done[0];
        });
        return done[0];
    }

    /** @param due false if a write has explained the mismatch before its time */
    private void conclude(Mismatch mismatch, boolean due) {
        Explanation explanation = mismatch.explanation();
        if (!due || mismatch.racedAWrite()) {
            mismatch.cache().count(CheckOutcome.DISCARDED);
        } else if (explanation == null) {
            mismatch.cache().countOutdated(mismatch.age());
        } else {
            mismatch.entry().evict();
            mismatch.method().foundWrong();
            mismatch.cache().countWrong(explanation);
            untaken.putIfAbsent(explanation.topic(), explanation.text());
            if (logged.add(explanation.topic())) {
                logger.warn(explanation.text());
            }
        }
    }

    /**
     * The explanations of the wrong hits since the last call, one for each method and cause. It waits for evictions from
     * other instances, and discards the mismatches that wait for a write which is still running.
     */
    public List<String> takeFindings() throws InterruptedException {
        long[] longest = {0};
        locked(() -> waiting.forEach(each -> longest[0] = Math.max(longest[0], each.dueAt() - System.nanoTime())));
        Thread.sleep(longest[0] == 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(longest[0]) + 1);
        List<String> findings = new ArrayList<>();
        locked(() -> {
            settle();
            waiting.forEach(each -> each.mismatch().cache().count(CheckOutcome.DISCARDED));
            waiting.clear();
            findings.addAll(untaken.values());
            untaken.clear();
        });
        return findings;
    }

    /** Removal listeners run after the unlock. */
    private void locked(Runnable work) {
        Inspection.beforeListeners(() -> {
            lock.lock();
            try {
                work.run();
            } finally {
                lock.unlock();
            }
        });
    }
}

package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.Threads;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.LinkEvent;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Several threads that miss one new key together, and then claim one new code in a plain store. */
final class Crowd implements Runnable {

    private static final int CALLERS = 4;

    private final Instance instance;
    private final LongAdder loads = new LongAdder();
    private int rounds;

    Crowd(Instance instance) {
        this.instance = instance;
    }

    @Override
    public void run() {
        rounds++;
        missTogether(rounds);
        claimTogether(UUID.randomUUID().toString());
    }

    /** A caller that comes late, or whose wait a clear spoils, may load by itself. So only the total is checked. */
    void checkAtRest() {
        System.out.printf("crowded: %,d callers made %,d loads%n", rounds * CALLERS, loads.sum());
        Assert.state(loads.sum() < rounds * CALLERS / 2, "Callers did not share loads");
    }

    private void missTogether(int ticket) {
        String expected = "ticket " + ticket;
        List<String> values = together(() -> instance.bean(Summaries.class).slow(ticket, () -> {
            loads.increment();
            Threads.sleep(Duration.ofMillis(50));
            return expected;
        }));
        Assert.state(values.stream().allMatch(expected::equals), "A caller got another load's value");
    }

    private void claimTogether(String code) {
        Cache codes = instance.bean(CacheManager.class).getCache("codes");
        InvalidationLink link = instance.bean(InvalidationLink.class);
        long clears = link.count(LinkEvent.SAFETY_CLEAR);
        List<Boolean> won =
                together(() -> instance.bean(TransactionTemplate.class).execute(status -> {
                    status.setRollbackOnly();
                    return codes.putIfAbsent(code, "claimed") == null;
                }));
        boolean kept = codes.get(code) != null;
        // The link empties every cache when it cannot prove that it is in touch.
        if (link.isUp() && link.count(LinkEvent.SAFETY_CLEAR) == clears) {
            Assert.state(Collections.frequency(won, true) == 1, () -> "The claims of one code gave " + won);
            Assert.state(kept, "A rollback took a claim back");
        }
    }

    private static <T> List<T> together(Callable<T> call) {
        CyclicBarrier start = new CyclicBarrier(CALLERS);
        return Threads.runAll(Executors.newCachedThreadPool(), CALLERS, () -> {
            start.await();
            return call.call();
        });
    }
}

package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.soak.Rows.LoadFailure;
import dev.lru.benchmarks.soak.Rows.Row;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Reads, commits and rolls back at random, and checks that no read is stale or rolled back. */
final class User implements Runnable {

    /** Added to a version that is then rolled back. No committed version gets this far. */
    private static final long ROLLED_BACK = 1L << 50;

    private final Instance instance;
    private final Rows rows;
    private final TransactionTemplate transaction;

    User(Instance instance) {
        this.instance = instance;
        this.rows = instance.bean(Rows.class);
        this.transaction = instance.bean(TransactionTemplate.class);
    }

    @Override
    public void run() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int id = (int) (Rows.COUNT * Math.pow(random.nextDouble(), 4));
        try {
            switch (random.nextInt(50)) {
                case 0 -> commit(id);
                case 1 -> rollBack(id);
                case 2 -> transaction.executeWithoutResult(status -> check(id));
                default -> check(id);
            }
        } catch (LoadFailure | CompletionException e) {
            if (!(NestedExceptionUtils.getMostSpecificCause(e) instanceof LoadFailure)) {
                throw e;
            }
        }
    }

    private void commit(int id) {
        instance.committed().accumulateAndGet(id, transaction.execute(status -> rows.add(id, 1)), Math::max);
    }

    private void rollBack(int id) {
        transaction.executeWithoutResult(status -> {
            status.setRollbackOnly();
            long written = rows.add(id, ROLLED_BACK);
            Assert.state(read(id).version() == written, () -> "A transaction did not see its own write of row " + id);
        });
    }

    private void check(int id) {
        long committed = instance.committed().get(id);
        long seen = read(id).version();
        Assert.state(seen < ROLLED_BACK, () -> "Read a version of row " + id + " that was never committed");
        Assert.state(seen >= committed, () -> "Read version " + seen + " of row " + id + " after " + committed);
    }

    private Row read(int id) {
        return switch (ThreadLocalRandom.current().nextInt(5)) {
            case 0 -> rows.plain(id);
            case 1 -> rows.weighted(id);
            case 2 -> rows.timed(id);
            case 3 -> rows.future(id).join();
            default -> rows.mono(id).block();
        };
    }
}

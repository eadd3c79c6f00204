package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.soak.Rows.LoadFailure;
import dev.lru.benchmarks.soak.Rows.Row;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;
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
                case 3, 4, 5 -> rows.large(random.nextInt(Rows.COUNT));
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
            Seen seen = read(id);
            Assert.state(seen.version() == written, () -> seen + " missed its own transaction's write");
        });
    }

    private void check(int id) {
        long committed = instance.committed().get(id);
        Seen seen = read(id);
        Assert.state(seen.version() < ROLLED_BACK, () -> seen + " was never committed");
        Assert.state(seen.version() >= committed, () -> seen + " came after the commit of version " + committed);
    }

    private Seen read(int id) {
        Read read = Read.any();
        boolean derived = ThreadLocalRandom.current().nextInt(4) == 0;
        Row row = derived ? instance.bean(Summaries.class).derived(id, read) : read.row(rows, id);
        Assert.state(row.id() == id, () -> read + " gave row " + row.id() + " for " + id);
        return new Seen(
                id, row.version(), read, derived, TransactionSynchronizationManager.isActualTransactionActive());
    }

    /** What a fault's report says of the read. */
    private record Seen(int id, long version, Read read, boolean derived, boolean inTransaction) {}
}

package dev.lru.freshness.spring;

import dev.lru.freshness.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/** A transaction whose connections are bound to one thread, where they can be asked how it will really end. */
abstract class BoundTransaction extends Transaction {

    /** What stands for it in an {@link ExternalManager}, if it has one. */
    final @Nullable Object external;

    /** Whether its manager has announced the commit or the rollback. */
    boolean ending;

    private final Thread thread = Thread.currentThread();

    private @Nullable SilentRollbacks rollbacks;
    private volatile boolean doomed;
    private boolean hasValuesAtStake;

    BoundTransaction(long since, boolean readOnly, boolean readsUncommitted, @Nullable Object external) {
        super(since, readOnly, readsUncommitted);
        this.external = external;
    }

    @Override
    public void expectValues() {
        hasValuesAtStake = true;
        if (!isReadOnly()
                && Thread.currentThread() == thread
                && isOpen()
                && !ending
                && SpringTransactions.holdsResources()) {
            silentRollbacks().watch();
        }
    }

    /** Ask just before the commit: whether the database has rolled it back, or will, though it reports success. */
    final boolean isDoomed() {
        if (hasValuesAtStake && (!isReadOnly() || hasChanges()) && SpringTransactions.holdsResources()) {
            doomed = silentRollbacks().check();
        }
        return doomed;
    }

    /** The last answer of {@link #isDoomed}, for when the connections are gone. */
    final boolean wasDoomed() {
        return doomed;
    }

    /** Goes on after {@link #isDoomed} or a rollback to a savepoint. */
    final void watchAgain() {
        if (hasValuesAtStake) {
            expectValues();
        }
    }

    final void rolledBackToSavepoint() {
        rollBackPart();
        if (rollbacks != null) {
            rollbacks.restart();
        }
    }

    private SilentRollbacks silentRollbacks() {
        rollbacks = rollbacks != null ? rollbacks : new SilentRollbacks();
        return rollbacks;
    }
}

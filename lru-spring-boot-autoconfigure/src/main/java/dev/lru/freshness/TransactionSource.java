package dev.lru.freshness;

import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the application's frameworks can tell about the calling thread, beyond the transactions that announce themselves. */
public interface TransactionSource {

    TransactionSource NONE = new TransactionSource() {};

    /** Has the thread enter its transaction, if that began unseen. */
    default void adopt(Caller caller) {}

    /** The moment of the oldest data that a persistence context or a connection of the thread may return. */
    default long readingSince(@Nullable Transaction transaction) {
        return Moments.NEVER;
    }

    /** What stands for each pool from which the thread holds a connection now. Asking takes no connection. */
    default Collection<Object> poolsInUse() {
        return List.of();
    }

    /** From now on, a transaction whose JPA session has changes to flush reads past the entries that rest on tables. */
    default void watchUnsentWrites() {}

    default Collection<Transaction> openReactiveWriters() {
        return List.of();
    }
}

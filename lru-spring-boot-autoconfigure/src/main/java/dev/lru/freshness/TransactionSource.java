package dev.lru.freshness;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the application's frameworks can tell about a caller, beyond the transactions that announce themselves. */
public interface TransactionSource {

    TransactionSource NONE = new TransactionSource() {};

    /** Has the calling thread enter its transaction, if that began unseen. */
    default void adopt(Caller caller) {}

    /** The moment at which the oldest persistence context of the calling thread was opened. */
    default long persistenceContextSince(@Nullable Transaction transaction) {
        return Long.MAX_VALUE;
    }

    default Collection<Transaction> openReactiveWriters() {
        return List.of();
    }
}

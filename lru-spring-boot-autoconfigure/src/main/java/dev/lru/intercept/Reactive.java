package dev.lru.intercept;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.Call;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.WritingCall;
import dev.lru.freshness.spring.ReactiveTransactions;
import dev.lru.freshness.spring.SpringTransactions;
import dev.lru.freshness.transaction.Transaction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/** What a subscription asks about reactive transactions. Without spring-tx, or without any of them, the answer is "none". */
final class Reactive {

    private Reactive() {}

    static @Nullable Transaction transactionOf(ContextView subscriber, Freshness freshness) {
        return CacheInternals.TRANSACTIONS && freshness.transactions() instanceof SpringTransactions spring
                ? ReactiveTransactions.find(subscriber, spring)
                : null;
    }

    static void watch(WritingCall subscription, Freshness freshness, long begunAt) {
        ReactiveTransactions open = of(freshness);
        if (open != null) {
            open.watch(begunAt, subscription);
        }
    }

    static void unwatch(Freshness freshness, long begunAt) {
        ReactiveTransactions open = of(freshness);
        if (open != null) {
            open.unwatch(begunAt);
        }
    }

    static void doubtAfterQuietRollback(Call subscription, Freshness freshness, long begunAt) {
        ReactiveTransactions open = of(freshness);
        if (open != null && open.anyRolledBackQuietlyAfter(begunAt)) {
            subscription.rolledBack();
        }
    }

    static void noteTransactions(WritingCall subscription, Freshness freshness, long begunAt) {
        ReactiveTransactions open = of(freshness);
        if (open != null && open.anyWriterBeganAfter(begunAt)) {
            subscription.sawTransaction();
        }
    }

    static BooleanSupplier endOfTransactionsAfter(Freshness freshness, long begunAt) {
        ReactiveTransactions open = of(freshness);
        return open == null ? () -> true : open.endOfThoseAfter(begunAt);
    }

    /** No Optional: a lambda that takes this type would load it, which needs spring-tx. */
    private static @Nullable ReactiveTransactions of(Freshness freshness) {
        return CacheInternals.TRANSACTIONS && freshness.transactions() instanceof SpringTransactions spring
                ? spring.reactive()
                : null;
    }
}

package dev.lru.intercept;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.Call;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.Transaction;
import dev.lru.freshness.spring.ReactiveTransactions;
import dev.lru.freshness.spring.SpringTransactions;
import java.util.Optional;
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

    static void watch(Call subscription, Freshness freshness, long begunAt) {
        of(freshness).ifPresent(open -> open.watch(begunAt, subscription.writes()));
    }

    static void unwatch(Freshness freshness, long begunAt) {
        of(freshness).ifPresent(open -> open.unwatch(begunAt));
    }

    static void doubtAfterQuietRollback(Call subscription, Freshness freshness, long begunAt) {
        if (of(freshness)
                .filter(open -> open.anyRolledBackQuietlyAfter(begunAt))
                .isPresent()) {
            subscription.doubt();
        }
    }

    static void noteTransactions(Call subscription, Freshness freshness, long begunAt) {
        if (of(freshness).filter(open -> open.anyWriterBeganAfter(begunAt)).isPresent()) {
            subscription.writes().sawTransaction();
        }
    }

    static BooleanSupplier endOfTransactionsAfter(Freshness freshness, long begunAt) {
        return of(freshness).map(open -> open.endOfThoseAfter(begunAt)).orElse(() -> true);
    }

    private static Optional<ReactiveTransactions> of(Freshness freshness) {
        return CacheInternals.TRANSACTIONS && freshness.transactions() instanceof SpringTransactions spring
                ? Optional.ofNullable(spring.reactive())
                : Optional.empty();
    }
}

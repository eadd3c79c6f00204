package dev.lru.freshness.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Write;
import dev.lru.freshness.Work;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HeldTest {

    @AutoClose
    private final Lru<Object, Object> lru = Lru.builder().build();

    private final GuardedCache cache = new CacheGroup().add("rows", Entries.of(lru));

    @Test
    void aLoadLosesToAnEvictThatIsHalfRecordedWhenItIsHeld() throws Exception {
        Transaction transaction = new Transaction(Moments.now(), false, false);
        Author load = new Author(cache, Change.PUT).reading(transaction.since, transaction.since);
        Write old = cache.entries.prepare(Write.Kind.FILL, Key.of(1), "old", null, load);
        CompletableFuture<Void> halfway = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        Writer slow = new Writer() {
            @Override
            public void wrote(long moment, long displaced) {
                halfway.complete(null);
                goOn.join();
            }
        };
        Future<Integer> evict = Work.start(
                () -> cache.evict(new Invalidation.OfKey(Key.of(1)), new Author(cache, Change.EVICT).by(slow)));
        Work.result(halfway);

        Thread holder = new Thread(() -> transaction.hold(old, load));
        holder.start();
        Work.until(() -> holder.getState() != Thread.State.RUNNABLE);
        goOn.complete(null);
        Work.result(evict);
        holder.join();
        transaction.finish(true, Transaction.CLEANED_UP, null);

        assertThat(lru.oldestFirst()).isEmpty();
    }
}

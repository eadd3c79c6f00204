package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;

/** Rule 10: a direct miss and its put are a load, also where two transactions fill one key. */
class FillByHandTest {

    @Test
    void anOldFillIsNotStoredAfterAnotherTransactionCommitsItsEvictAndFill() {
        ParityApp app = ParityApp.shared(Stack.LRU);
        Cache cache = app.cache(CachedCalls.INNER);
        Consumer<String> fill = row -> {
            assertThat(cache.get(1)).isNull();
            cache.put(1, row);
        };
        try (PausedBody commit = new PausedBody("committed")) {
            Background<Object> writer = commit.reachedBy(() -> app.inTransaction(false, () -> {
                app.calls().evict(1, () -> {});
                fill.accept("new");
                return commit.get();
            }));

            app.inTransaction(false, () -> {
                fill.accept("old");
                commit.resume();
                return writer.result();
            });
        }

        assertThat(app.calls().load(1, () -> "new")).isEqualTo("new");
    }
}

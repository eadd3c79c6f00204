package dev.lru.core.order;

import static dev.lru.core.order.OrderedCache.hash;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {

    private final History history = new History();

    @Test
    void givesAKeysUsageBackOnce() {
        long usage = Usage.withCost(Usage.asBatch(Usage.first(-5)), 505, 505);
        history.put(0, usage, 0);

        assertThat(history.take(1)).isEqualTo(Usage.NONE);
        assertThat(history.take(0)).isEqualTo(usage);
        assertThat(history.take(0)).isEqualTo(Usage.NONE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void growsAndShrinksABucketAtATimeAndKeepsItsKeys(boolean shrinks) {
        for (int key = 0; key < 40; key++) {
            history.put(hash(key), Usage.first(key), key);
        }

        fit(10_000);
        assertThat(history.places()).isEqualTo(24_000);
        if (shrinks) {
            fit(0);
            assertThat(history.places()).isLessThan(140);
        }

        for (int key = 0; key < 40; key++) {
            assertThat(history.take(hash(key))).isEqualTo(Usage.first(key));
        }
    }

    @Test
    void aFullBucketForgetsAKeyUsedOnceBeforeAnOlderOneUsedOften() {
        long often = Usage.reused(Usage.reused(Usage.first(0), 0, 0, 1), 0, 0, 1);
        history.put(0, often, 0);
        for (int hash = 1; hash <= 4; hash++) {
            history.put(hash, Usage.first(hash), 10);
        }

        assertThat(history.take(0)).isEqualTo(often);
        assertThat(history.take(1)).isEqualTo(Usage.NONE);
        assertThat(history.take(2)).isNotEqualTo(Usage.NONE);
    }

    private void fit(int entries) {
        for (int step = 0; step < 10_000; step++) {
            int before = history.places();
            history.fit(entries, 40);
            assertThat(Math.abs(history.places() - before)).isLessThanOrEqualTo(4);
        }
    }
}

package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.testing.Jvm;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What open transactions hold must fit a heap in which stock Spring runs the same program. */
class OpenTransactionsMemoryTest {

    private static final int TRANSACTIONS = 8;
    private static final int KEYS = 200;
    private static final int BYTES = 100_000;

    @ParameterizedTest
    @EnumSource
    void severalOpenTransactionsFitASmallHeap(Stack stack) throws Exception {
        String output = Jvm.run(
                OpenTransactionsMemoryTest.class, "-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-Dstack=" + stack);
        assertThat(output).contains("Every transaction committed");
    }

    public static void main(String[] arguments) {
        try (ParityApp app = ParityApp.on(Stack.valueOf(System.getProperty("stack")))
                .jdbc(CountingPool.onH2(TRANSACTIONS))
                .start()) {
            Supplier<byte[]> document = () -> new byte[BYTES];
            holdOpen(app, false, key -> app.calls().load(key, document));
            holdOpen(app, false, key -> app.calls().put(key, document));
            // A read-only transaction keeps for itself what it loads after another thread's clear.
            holdOpen(app, true, key -> {
                if (key == 0) {
                    Background.run(app.calls()::clear);
                }
                app.calls().load(key, document);
            });
            System.out.println("Every transaction committed");
        }
    }

    private static void holdOpen(ParityApp app, boolean readOnly, Consumer<Integer> use) {
        app.clearCaches();
        Map<PausedBody, Background<Object>> open = new LinkedHashMap<>();
        for (int count = 0; count < TRANSACTIONS; count++) {
            PausedBody end = new PausedBody("done");
            open.put(
                    end,
                    end.reachedBy(() -> app.inTransaction(readOnly, () -> {
                        IntStream.range(0, KEYS).forEach(use::accept);
                        return end.get();
                    })));
        }
        open.forEach((end, transaction) -> {
            end.resume();
            transaction.result();
        });
    }
}

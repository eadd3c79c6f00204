package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.transaction.Transactions;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Window;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Shares applications among the tests of a class, and checks that each test leaves no bookkeeping behind. */
abstract class SharedApps {

    private static final Map<Setup, App> APPS = new HashMap<>();

    static App app(Setup setup) {
        return APPS.computeIfAbsent(setup, App::new);
    }

    @BeforeEach
    void startEmpty() {
        Database.reset();
        for (App app : APPS.values()) {
            app.lru.clear();
            app.lru.resetStats();
        }
    }

    @AfterEach
    void everythingIsReleased() {
        for (App app : APPS.values()) {
            assertThat(Engine.of(app.lru).runningLoads()).as("running loads").isZero();
        }
        assertThat(Window.anyOpen()).as("a window is open").isFalse();
        Window unrelated = Window.open();
        try {
            assertThat(Transactions.current()).as("this thread's transaction").isNull();
        } finally {
            unrelated.close();
        }
    }

    @AfterAll
    static void closeApps() {
        APPS.values().forEach(app -> app.context.close());
        APPS.clear();
    }
}

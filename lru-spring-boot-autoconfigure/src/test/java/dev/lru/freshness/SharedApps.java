package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.internal.Engines;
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
        Caller.current().serve(null);
    }

    @AfterEach
    void everythingIsReleased() {
        for (App app : APPS.values()) {
            assertThat(Engines.runningLoads(app.lru)).as("running loads").isZero();
        }
        APPS.values().forEach(app -> Engines.checkInvariants(app.lru));
        assertThat(Caller.current().innermostTransaction())
                .as("this thread's transaction")
                .isNull();
        assertThat(Caller.current().call()).as("this thread's call").isNull();
    }

    @AfterAll
    static void closeApps() {
        APPS.values().forEach(app -> app.context.close());
        APPS.clear();
    }
}

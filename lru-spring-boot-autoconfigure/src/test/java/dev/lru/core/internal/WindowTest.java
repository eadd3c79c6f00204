package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WindowTest {

    private final Engine<Object, Object> engine = Engine.of(Lru.builder().build());
    private final List<Window> opened = new ArrayList<>();

    private Window open() {
        opened.add(Window.open());
        return opened.get(opened.size() - 1);
    }

    @AfterEach
    void closeAll() {
        opened.forEach(Window::close);
    }

    private boolean canFill(Object key, Window window) {
        Object value = new Object();
        engine.fill(key, value, window);
        return engine.peek(key) == value;
    }

    @Test
    void onlyOthersWritesSinceItOpenedContestAKey() {
        Window earlier = open();
        engine.remove("before");
        Window window = open();
        engine.remove("Aa");
        engine.remove("own", window, true);
        engine.remove("both");
        engine.remove("both", window, true);
        assertThat(List.of("before", "BB", "own")).allMatch(key -> canFill(key, window));
        assertThat(List.of("Aa", "both")).noneMatch(key -> canFill(key, window));
        assertThat(List.of("before", "own")).noneMatch(key -> canFill(key, earlier));
    }

    @Test
    void aContestedPutLeavesItsKeyAbsent() {
        Window window = open();
        engine.put("k", "theirs");
        engine.put("k", "mine", window);
        assertThat(engine.size()).isZero();
        assertThat(engine.stats().puts()).isEqualTo(2);
    }

    @Test
    void aClearOrAPredicateContestsEveryKey() {
        Window clearing = open();
        Window other = open();
        engine.clear(clearing, true);
        assertThat(canFill("k", clearing)).isTrue();
        assertThat(canFill("k", other)).isFalse();
        engine.removeIf(key -> false);
        assertThat(canFill("k", clearing)).isFalse();
        assertThat(canFill("k", open())).isTrue();
    }

    @Test
    void theLogIsExactUpToItsLimitAndSafeBeyond() {
        Window window = open();
        for (int key = 0; key < WriteLog.MOST_KEYS; key++) {
            engine.remove(key);
        }
        assertThat(canFill("untouched", window)).isTrue();
        assertThat(canFill(0, window)).isFalse();
        engine.remove(-1);
        engine.remove(-2);
        assertThat(canFill(0, window)).isFalse();
        assertThat(canFill("untouched", window)).isFalse();
        assertThat(canFill(0, open())).isTrue();
    }

    @Test
    void aWindowsOwnWritesNeverCountAgainstIt() {
        // With no other window open they would not be logged at all.
        open();
        Window window = open();
        for (int key = 0; key < 2 * WriteLog.MOST_KEYS; key++) {
            engine.remove(key, window, true);
        }
        assertThat(canFill(0, window)).isTrue();
    }

    @Test
    void aLateWriteForAClosedWindowContestsTheOneThatIsOpen() {
        Window closed = open();
        closed.close();
        Window window = open();
        engine.remove("k", closed, true);
        assertThat(canFill("k", window)).isFalse();
    }

    @Test
    void aForfeitedWindowLosesEveryRace() {
        Window window = open();
        window.forfeit();
        assertThat(canFill("k", window)).isFalse();
    }

    @Test
    void theOnlyOtherWindowHearsOfAWrite() {
        Window reader = open();
        engine.remove("k", open(), true);
        assertThat(canFill("k", reader)).isFalse();
    }

    @Test
    void writesFromBeforeTheOldestWindowDoNotFillTheLog() {
        Window older = open();
        for (int key = 0; key < WriteLog.MOST_KEYS; key++) {
            engine.remove(key);
        }
        Window window = open();
        older.close();
        for (int key = 1; key <= 10; key++) {
            engine.remove(-key);
        }
        engine.remove(0);
        assertThat(canFill("untouched", window)).isTrue();
        assertThat(canFill(-1, window)).isFalse();
    }

    @Test
    void aClosedOrAbandonedWindowLosesEveryRace() {
        Window closed = open();
        closed.close();
        assertThat(canFill("k", closed)).isFalse();
        Window abandoned = open();
        for (int i = 0; i < 100_000; i++) {
            open();
        }
        assertThat(canFill("k", abandoned)).isFalse();
        assertThat(canFill("k", open())).isTrue();
    }
}

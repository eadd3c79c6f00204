package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.LruStats;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The single steps from which annotated calls and transactions put their loads together. */
class LoadStepsTest {

    private final Engine<Object, Object> engine = Engine.of(Lru.builder().build());

    @Test
    void onlyASharedLoadCanBeJoined() {
        assertThat(engine.begin("k", false)).isInstanceOf(Load.class);
        assertThat(engine.begin("k", true)).isInstanceOf(Load.class);
        assertThat(engine.begin("k", true)).isInstanceOf(SharedResult.class);
        assertThat(engine.begin("k", false)).isInstanceOf(Load.class);
    }

    @Test
    void abandoningTellsWhetherTheLoadWasUnbeaten() {
        Load<Object> beaten = engine.beginAnyway("beaten");
        Load<Object> unbeaten = engine.beginAnyway("unbeaten");
        engine.remove("beaten");

        assertThat(List.of(engine.abandon(beaten), engine.abandon(unbeaten), engine.abandon(unbeaten)))
                .containsExactly(false, true, false);
    }

    @Test
    void aLoadIsContestedByAnEarlierWriteWithinItsWindow() {
        Window window = Window.open();
        engine.remove("written");

        List<Boolean> contested = List.of(
                engine.isContested(engine.beginAnyway("written"), window),
                engine.isContested(engine.beginAnyway("untouched"), window));
        window.close();

        assertThat(contested).containsExactly(true, false);
    }

    @Test
    void whatATransactionAnswersItselfIsCountedUntilAReset() {
        engine.count("k", true);
        engine.count("k", false);
        engine.count("k", false);
        engine.countRefusal();
        assertThat(engine.stats()).isEqualTo(new LruStats(1, 2, 0, 0, 1, 0));

        engine.resetStats();
        assertThat(engine.stats()).isEqualTo(new LruStats(0, 0, 0, 0, 0, 0));
    }

    @Test
    void aTapSeesEachStepAsThePlainOperationThatItAmountsTo() {
        List<String> seen = new ArrayList<>();
        engine.tap((kind, key, weight) -> seen.add(kind + " " + weight));
        Window overtaken = Window.open();

        engine.putIfAbsent("k", "first");
        engine.putIfAbsent("k", "second");
        engine.put("k", "late", overtaken);
        overtaken.close();

        assertThat(seen).containsExactly("GET -1", "PUT 1", "GET 1", "REMOVE 0");
    }
}

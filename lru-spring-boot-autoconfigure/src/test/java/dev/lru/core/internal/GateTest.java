package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateTest {

    private final Gate gate = new Gate(false);

    private void turn(boolean changed, boolean diverted) {
        IntStream.range(0, Gate.buffered(gate.lock())).forEach(gate::take);
        gate.unlock(changed, diverted);
    }

    @Test
    void aReadCountsOnlyIfNoTurnHasChangedTheEntriesSinceItLooked() {
        long seen = gate.state();

        turn(false, false);
        assertThat(gate.isUnchangedSince(seen)).isTrue();
        assertThat(gate.append(seen, 1, 0)).isTrue();

        turn(true, false);
        assertThat(gate.isUnchangedSince(seen)).isFalse();
        assertThat(gate.append(seen, 1, 0)).isFalse();
    }

    @Test
    void aFullOrDivertedBufferTakesNoRead() {
        long seen = gate.state();
        assertThat(IntStream.range(0, Gate.CELLS + 1).filter(read -> gate.append(seen, 1, 0)))
                .hasSize(Gate.CELLS);

        turn(false, true);
        assertThat(gate.append(gate.state(), 1, 0)).isFalse();

        turn(false, false);
        assertThat(gate.append(gate.state(), 1, 0)).isTrue();
    }

    @Test
    void theTallyCountsReadsAndTurnsAndWrapsWithoutTouchingTheVersion() {
        gate.append(gate.state(), 1, 0);
        assertThat(gate.work()).isEqualTo(1);
        turn(true, false);
        gate.append(gate.state(), 1, 0);
        assertThat(gate.work()).isEqualTo(6);

        long seen = gate.state();
        IntStream.rangeClosed(0, Turns.MOST_WORK).forEach(each -> turn(false, false));

        assertThat(gate.work()).isEqualTo(6);
        assertThat(gate.isUnchangedSince(seen)).isTrue();
    }

    /** A cell that kept its number would be replayed in place of a slow reader's, and that hit would be lost. */
    @Test
    void aReplayLeavesEveryCellEmpty() {
        Engine<Object, Object> engine = Engine.of(Lru.builder().build());
        engine.put("k", "v");
        int slot = engine.store.slots.order.oldest();
        IntStream.range(0, Gate.CELLS).forEach(read -> gate.append(gate.state(), slot, 0));

        engine.store.replay(gate, Gate.buffered(gate.lock()));

        assertThat(gate.cells()).containsOnly(0);
        assertThat(engine.stats().hits()).isEqualTo(Gate.CELLS);
    }
}

package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateTest {

    private final Gate gate = new Gate(false);

    private void turn(boolean changed, boolean diverted) {
        gate.clearReads(Gate.buffered(gate.lock()));
        gate.unlock(changed, diverted);
    }

    @Test
    void aReadCountsOnlyIfNoTurnHasChangedTheEntriesSinceItLooked() {
        long seen = gate.state();

        turn(false, false);
        assertThat(gate.append(seen, 1, 0)).isTrue();

        turn(true, false);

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
    void theNextThreadTakesOverFromAHolderThatFailed() {
        Error failure = new StackOverflowError();
        long seen = gate.state();
        gate.lock();
        gate.failure = failure;

        assertThat(gate.append(seen, 1, 0)).isFalse();
        gate.lock();
        assertThat(gate.inherited).isSameAs(failure);
    }
}

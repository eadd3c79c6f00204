package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LabelIndexTest {

    private static final int SHARE = 128;
    private static final int SPARE = 100_000;

    private final LabelIndex index = new LabelIndex();

    @Test
    void entriesBorrowTheSpareLinksAndWhatOthersLeaveUnused() {
        assertRoomFor(SHARE + SPARE);

        index.add(1, labels(SHARE + SPARE));
        assertRoomFor(SHARE);

        index.add(2, labels(1));
        assertRoomFor(2 * SHARE - 1);

        index.remove(2);
        index.remove(1);
        assertRoomFor(SHARE + SPARE);
    }

    @Test
    void anEntryKeepsItsShareWhenThoseThatLentTheirsHaveLeft() {
        index.add(1, labels(1));
        index.add(2, labels(2 * SHARE + SPARE - 1));

        index.remove(1);

        assertRoomFor(SHARE);
    }

    private void assertRoomFor(int most) {
        assertThat(index.hasRoomFor(most)).isTrue();
        assertThat(index.hasRoomFor(most + 1)).isFalse();
    }

    private static long[] labels(int count) {
        return LongStream.range(0, count).toArray();
    }
}

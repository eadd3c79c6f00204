package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LabelIndexTest {

    private static final int SHARE = 128;
    private static final int ROOM = 2_000_000;

    private final LabelIndex index = new LabelIndex();

    @Test
    void wideEntriesShareOneRoomAndOthersAlwaysFit() {
        assertRoomFor(ROOM);

        index.add(1, labels(ROOM - 1_000));
        index.add(2, labels(SHARE));
        assertRoomFor(1_000);

        index.add(3, labels(1_000));
        assertRoomFor(SHARE);

        index.remove(1);
        assertRoomFor(ROOM - 1_000);
    }

    @Test
    void aSearchMeetsEveryWideEntryWhileOthersAreRemoved() {
        Slots slots = new Slots(Entries.of(Lru.builder().build()).settings(), false);
        slots.labels = index;
        IntStream.rangeClosed(1, 20).forEach(slot -> index.add(slot, labels(SHARE + slot)));
        LabelIndex.Search search = new LabelIndex.Search(SHARE + 9, -1);
        List<Integer> found = new ArrayList<>();

        for (int slot = search.next(slots); slot != 0; slot = search.next(slots)) {
            found.add(slot);
            index.remove(slot);
            index.remove(found.size() % 10);
        }

        assertThat(found)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(10, 20).boxed().toList());
    }

    private void assertRoomFor(int most) {
        assertThat(index.hasRoomFor(most)).isTrue();
        assertThat(index.hasRoomFor(most + 1)).isFalse();
    }

    private static long[] labels(int count) {
        return LongStream.range(0, count).toArray();
    }
}

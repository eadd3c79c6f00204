package dev.lru.budget;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real concurrent collector never acts the same way twice, so these tests model one, after ZGC's logs. */
class HeapGuardTest {

    private static final int MOST = 100_000;
    private static final int APPLICATION = 10_000;

    /** It collects only when nearly full, and frees the garbage some writes before it reports that. */
    private static final class LateCollector extends Heap {
        long live = APPLICATION;
        long used;
        long report = APPLICATION;
        int writesUntilReport;

        LateCollector(long used) {
            this.used = used;
        }

        void allocate(int kept, int garbage) {
            live += kept;
            used += kept + garbage;
            if (writesUntilReport > 0) {
                report = --writesUntilReport == 0 ? used : 0;
            } else if (used > 0.95 * MOST) {
                used = live;
                writesUntilReport = 10;
            }
        }

        @Override
        long most() {
            return MOST;
        }

        @Override
        long used() {
            return used;
        }

        @Override
        long usedAfterNewCollection() {
            long latest = report;
            report = 0;
            return latest;
        }
    }

    private static int sizeAfter(int writes, LateCollector heap, int bytesEach, int garbageEach) {
        HeapGuard guard = new HeapGuard(heap);
        int size = 0;
        for (int write = 0; write < writes; write++) {
            heap.allocate(bytesEach, garbageEach);
            assertThat(heap.live).as("live bytes at write %d", write).isLessThan(MOST * 85 / 100);
            int kept = guard.entriesToKeep(++size);
            heap.live -= (long) (size - kept) * bytesEach;
            size = kept;
        }
        return size;
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 100, 500, 1_000})
    void largeValuesDoNotFillTheHeapBetweenTwoCollections(int bytesEach) {
        int size = sizeAfter(20_000, new LateCollector(APPLICATION), bytesEach, 0);

        assertThat(size * bytesEach).isGreaterThan(MOST / 8);
    }

    @Test
    void aFullHeapThatDoesNotRiseLetsSmallValuesGrowAgain() {
        LateCollector heap = new LateCollector(MOST * 3 / 4);
        heap.live = heap.used;
        heap.report = heap.used;

        assertThat(sizeAfter(2_000, heap, 0, 200)).isGreaterThan(1_800);
    }

    @Test
    void garbageFromBeforeTheFirstValueCostsNoEntry() {
        assertThat(sizeAfter(1_000, new LateCollector(MOST * 8 / 10), 1, 500)).isEqualTo(1_000);
    }
}

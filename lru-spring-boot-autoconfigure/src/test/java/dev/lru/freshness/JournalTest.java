package dev.lru.freshness;

import static dev.lru.freshness.Journal.NOBODY;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JournalTest {

    private static final long ANN = 11;
    private static final long BOB = 12;
    private static final long KEY = Labels.of(1, 1);
    private static final long NEIGHBOUR = Labels.of(1, 2);
    private static final long IN_ANOTHER_CACHE = Labels.of(2, 1);

    private final Journal journal = new Journal();

    @Test
    void aLabelCountsAsWrittenUntilItsLastWriteIsSettled() {
        journal.unsettle(KEY, ANN);
        journal.unsettle(KEY, ANN);

        journal.settle(KEY, ANN, Change.EVICT);
        assertThat(isBeingWritten(KEY, NOBODY)).isTrue();
        assertThat(isBeingWritten(Labels.whole(1), NOBODY)).isTrue();
        assertThat(isBeingWritten(NEIGHBOUR, NOBODY)).isFalse();

        journal.settle(KEY, ANN, Change.EVICT);
        assertThat(isBeingWritten(KEY, NOBODY)).isFalse();
        assertThat(isBeingWritten(Labels.whole(1), NOBODY)).isFalse();
        assertThat(journal.isQuietSince(Moments.NEVER)).isTrue();
    }

    @Test
    void anUnsettledWriteExcusesItsWriterOnlyWhileNobodyElseHasOne() {
        journal.unsettle(KEY, ANN);
        journal.unsettle(KEY, ANN);
        assertThat(isBeingWritten(KEY, ANN)).isFalse();
        assertThat(isBeingWritten(KEY, BOB)).isTrue();

        journal.unsettle(KEY, BOB);
        assertThat(isBeingWritten(KEY, ANN)).isTrue();
        assertThat(isBeingWritten(KEY, BOB)).isTrue();
    }

    @Test
    void aWriteThatWasGivenUpIsStillRecordedWhenItIsSettled() {
        journal.unsettle(KEY, ANN);
        journal.forgetUnsettled();
        journal.unsettle(IN_ANOTHER_CACHE, ANN);
        assertThat(isBeingWritten(Labels.whole(1), NOBODY)).isFalse();
        long before = Moments.now();

        journal.settle(KEY, ANN, Change.EVICT);

        assertThat(journal.isWritten(KEY, before, NOBODY, Change.EVICT)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aForgottenWriteCountsForEveryKeyOfItsCache(Change change) {
        long before = Moments.now();
        journal.record(KEY, ANN, change);
        long after = Moments.now();
        assertThat(journal.isWritten(NEIGHBOUR, before, NOBODY, change)).isFalse();

        for (int write = 0; write < 65_536; write++) {
            journal.record(IN_ANOTHER_CACHE, BOB, Change.EVICT);
        }

        assertThat(journal.isWritten(KEY, before, NOBODY, Change.PUT_AFTER_MISS))
                .isTrue();
        assertThat(journal.isWritten(NEIGHBOUR, before, NOBODY, change)).isTrue();
        assertThat(journal.isWritten(KEY, before, NOBODY, Change.EVICT)).isEqualTo(change == Change.EVICT);
        assertThat(journal.isWritten(KEY, before, ANN, change)).isFalse();
        assertThat(journal.isWritten(KEY, after, NOBODY, change)).isFalse();
    }

    /** As a load asks that begins now. */
    private boolean isBeingWritten(long label, long excused) {
        long now = Moments.now();
        return !journal.isQuietSince(now) && journal.isWritten(label, now, excused, Change.PUT_AFTER_MISS);
    }
}

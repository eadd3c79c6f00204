package dev.lru.freshness.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LedgerTest {

    private static final int SECTION = Labels.sectionOf("books");
    private static final long KEY = Labels.of(SECTION, -1);

    private final Ledger ledger = new Ledger();
    private final long start = Moments.now();

    @Test
    void aWriteCountsOnlyAgainstWorkThatBeganBeforeIt() {
        ledger.record(KEY, Change.PUT, Writer.NOBODY);

        assertThat(isWritten(KEY, start, Writer.NOBODY)).isTrue();
        assertThat(isWritten(Labels.whole(SECTION), start, Writer.NOBODY)).isTrue();
        assertThat(isWritten(KEY, Moments.now(), Writer.NOBODY)).isFalse();
        assertThat(isWritten(Labels.of(SECTION, 1), start, Writer.NOBODY)).isFalse();
    }

    @Test
    void aLesserChangeNeitherCountsAsAGreaterOneNorHidesIt() {
        ledger.record(KEY, Change.EVICT, Writer.NOBODY);
        long between = Moments.now();
        ledger.record(KEY, Change.PUT_AFTER_MISS, Writer.NOBODY);

        assertThat(ledger.isWritten(KEY, between, Change.PUT, Writer.NOBODY)).isFalse();
        assertThat(ledger.isWritten(KEY, start, Change.PUT, Writer.NOBODY)).isTrue();
    }

    @Test
    void aLabelCountsAsWrittenUntilItsLastOpenWriteIsClosed() {
        ledger.open(KEY);
        ledger.open(KEY);
        ledger.close(KEY, Change.EVICT, Writer.NOBODY);
        long between = Moments.now();

        assertThat(ledger.isQuietSince(between)).isFalse();
        assertThat(List.of(KEY, Labels.whole(SECTION))).allMatch(label -> isWritten(label, between, Writer.NOBODY));

        ledger.close(KEY, Change.EVICT, Writer.NOBODY);

        assertThat(isWritten(KEY, between, Writer.NOBODY)).isTrue();
        assertThat(isWritten(KEY, Moments.now(), Writer.NOBODY)).isFalse();
    }

    @Test
    void ownWritesAreExcusedButNotTheForeignWriteThatTheyHide() {
        Writer outer = new OwnWrites(null);
        Writer inner = new OwnWrites((OwnWrites) outer);
        ledger.record(KEY, Change.EVICT, Writer.NOBODY);
        long between = Moments.now();
        ledger.record(KEY, Change.EVICT, outer);
        ledger.record(KEY, Change.EVICT, inner);

        assertThat(isWritten(KEY, between, outer)).isFalse();
        assertThat(isWritten(KEY, start, outer)).isTrue();
        assertThat(isWritten(KEY, between, inner)).isTrue();
    }

    @Test
    void aScopesWritesAreExcusedOnlyIfTheyCameBeforeTheCall() {
        OwnWrites scope = new OwnWrites(null);
        ledger.record(KEY, Change.EVICT, scope);
        Writer call = scope.around(new OwnWrites(null), Moments.now());

        assertThat(isWritten(KEY, start, call)).isFalse();

        ledger.record(KEY, Change.EVICT, scope);

        assertThat(isWritten(KEY, start, call)).isTrue();
    }

    @Test
    void writesToOtherLabelsSeldomCount() {
        LongStream.range(0, 66_000).forEach(key -> ledger.record(Labels.of(SECTION, key), Change.EVICT, Writer.NOBODY));

        assertThat(LongStream.range(100_000, 200_000)
                        .filter(key -> isWritten(Labels.of(SECTION, key), start, Writer.NOBODY))
                        .count())
                .isLessThan(300);
    }

    @Test
    void aFloodCountsNeitherAgainstItsOwnWriterNorAgainstOtherCaches() {
        Writer own = new OwnWrites(null);
        LongStream.range(0, 500_000).forEach(key -> ledger.record(Labels.of(SECTION, key), Change.PUT, own));

        assertThat(LongStream.range(0, 1_000)
                        .filter(key -> isWritten(Labels.of(SECTION, key), start, own)
                                || isWritten(Labels.of(SECTION + 1, key), start, Writer.NOBODY)))
                .isEmpty();
    }

    @Test
    void noWriteIsEverForgotten() {
        Random random = new Random(1);
        Map<Long, Long> before = new HashMap<>();
        for (int i = 0; i < 700_000; i++) {
            long label = Labels.of(SECTION, random.nextInt(500_000));
            before.put(label, Moments.now());
            ledger.record(label, Change.values()[random.nextInt(3)], Writer.NOBODY);
        }

        assertThat(before.entrySet().stream()
                        .filter(write -> !isWritten(write.getKey(), write.getValue(), Writer.NOBODY)))
                .isEmpty();
    }

    private boolean isWritten(long label, long since, Writer asker) {
        return ledger.isWritten(label, since, Change.PUT_AFTER_MISS, asker);
    }
}

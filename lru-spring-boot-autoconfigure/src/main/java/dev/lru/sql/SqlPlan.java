package dev.lru.sql;

import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one text of SQL reads and writes, whatever its parameters.
 *
 * @param read the labels of the tables that it reads as a whole
 * @param written the labels of the tables that it writes as a whole
 * @param temporaries the temporary tables that it defines
 * @param precedesSnapshot whether it sets the isolation or takes a lock, which an earlier query would spoil
 * @param summary its verb and first target, such as "update book"
 * @param puzzle its text without values, if it was not understood
 */
record SqlPlan(
        List<Long> read,
        List<RowRead> rowReads,
        List<Long> written,
        List<RowWrite> rowWrites,
        List<SqlTable> temporaries,
        Boundary boundary,
        boolean precedesSnapshot,
        String summary,
        @Nullable String puzzle) {

    /** What the text does to its connection's transaction. */
    enum Boundary {
        NONE,
        BEGINS,
        ENDS,
        SHOWS_UNCOMMITTED,
        /** It may turn auto-commit off, and the driver may not notice. */
        CHANGES_AUTO_COMMIT
    }

    static SqlPlan ofAnything(String summary) {
        return new SqlPlan(
                List.of(TableLabels.ANY_TABLE),
                List.of(),
                List.of(TableLabels.EVERY_TABLE),
                List.of(),
                List.of(),
                Boundary.NONE,
                false,
                summary,
                summary);
    }

    boolean writes() {
        return !written.isEmpty();
    }

    boolean reads() {
        return !read.isEmpty();
    }

    /** Whether a catalogue could tell more, and may be read ahead of the text. */
    boolean mayReadCatalogue() {
        return (reads() || writes()) && !written.contains(TableLabels.SCHEMA) && !precedesSnapshot;
    }

    void addWrites(Parameters parameters, LongConsumer labels) {
        written.forEach(labels::accept);
        rowWrites.forEach(write -> write.addLabels(parameters, labels));
    }

    /** For a reader that learns nothing from the result. */
    void addReads(Parameters parameters, LongConsumer labels) {
        read.forEach(labels::accept);
        rowReads.forEach(rows -> rows.addLabels(parameters, null, false, labels));
    }
}

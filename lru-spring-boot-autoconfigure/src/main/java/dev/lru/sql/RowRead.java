package dev.lru.sql;

import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table that a query can depend on: those with certain values in a key column.
 *
 * @param values empty for a {@link Proof#JOINED} table, whose rows only the result tells
 * @param place the result's column that holds the table's row key, or {@link #NOT_RETURNED} or {@link #BY_NAME}
 */
record RowRead(SqlTable table, KeyColumn column, List<Operand> values, Proof proof, int place) {

    static final int NOT_RETURNED = 0;
    static final int BY_NAME = -1;

    /** What the result can show, so that the reader needs fewer labels. */
    enum Proof {
        NOTHING,
        /** Each row of the result shows that a row with the wanted primary key exists. */
        FOUND,
        /** The result has every row with the wanted value. */
        LISTED,
        /** The table is joined by its primary key, and only adds columns to the result. */
        JOINED,
        /** The same, but a row is left out of the result if its partner is missing. */
        REQUIRED
    }

    /**
     * @param returned the row keys in the result, if that was read to its end
     * @param anyRow whether the result had a row
     */
    void addLabels(Parameters parameters, @Nullable ReturnedKeys returned, boolean anyRow, LongConsumer labels) {
        List<Long> wanted = Operand.fingerprints(values, column, parameters);
        boolean joined = proof == Proof.JOINED || proof == Proof.REQUIRED;
        if (wanted == null || (joined && returned == null)) {
            labels.accept(TableLabels.whole(table));
            return;
        }
        labels.accept(TableLabels.everyRow(table));
        wanted.forEach(value -> labels.accept(TableLabels.value(table, column, value)));
        KeyColumn rowKey = table.rowKey();
        if (returned != null && rowKey != null && proof != Proof.NOTHING) {
            returned.keys.forEach(key -> labels.accept(TableLabels.value(table, rowKey, key)));
        } else if (!table.isRowKey(column)) {
            labels.accept(TableLabels.leaving(table, column));
        }
        boolean noneCanEnter = switch (proof) {
            case FOUND -> (anyRow && wanted.size() == 1) || (returned != null && returned.keys.containsAll(wanted));
            case JOINED -> returned != null && !returned.hasNull;
            default -> false;
        };
        if (!noneCanEnter) {
            labels.accept(TableLabels.entering(table, column));
        }
    }
}

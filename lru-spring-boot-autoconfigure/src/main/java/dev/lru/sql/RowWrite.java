package dev.lru.sql;

import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An insert, update or delete of one table, with what it says about the keys of its rows.
 *
 * @param before the values of which each row had one, for the columns where that is known. Null for an insert.
 * @param after the values that the rows get, for the columns that are written
 */
record RowWrite(SqlTable table, @Nullable Map<KeyColumn, List<Operand>> before, Map<KeyColumn, List<Operand>> after) {

    void addLabels(Parameters parameters, LongConsumer labels) {
        if (before != null) {
            for (KeyColumn column : table.keys().values()) {
                List<Operand> given = before.get(column);
                List<Long> values = given == null ? null : Operand.fingerprints(given, column, parameters);
                if (values == null) {
                    labels.accept(TableLabels.leaving(table, column));
                } else {
                    values.forEach(value -> labels.accept(TableLabels.value(table, column, value)));
                }
            }
        } else if (table.rowKey() == null) {
            // A reader may know keys that the writer does not, if its user sees fewer of the table's namesakes.
            labels.accept(table.keys().isEmpty() ? TableLabels.everyRow(table) : TableLabels.someRow(table));
        }
        after.forEach((column, operands) -> {
            for (Operand operand : operands) {
                Object given = operand.valueIn(parameters);
                Long value = table.isRowKey(column) ? null : column.fingerprint(given);
                if (value != null && (value != 0 || !column.filled())) {
                    labels.accept(TableLabels.value(table, column, value));
                } else if (given != Parameters.NULL || column.filled() || table.isRowKey(column)) {
                    labels.accept(TableLabels.entering(table, column));
                }
            }
        });
    }
}

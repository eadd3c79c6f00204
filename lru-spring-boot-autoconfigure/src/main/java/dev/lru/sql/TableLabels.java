package dev.lru.sql;

import dev.lru.freshness.ledger.Labels;

/**
 * The labels of tables and rows. Each table is a section, and a reader of the whole table goes with any write in it.
 *
 * <p>A reader of the rows that have some value in a key column holds that {@link #value}. A write names the values that
 * its rows had and get in each key column. Where it does not know them, it writes {@link #leaving} or {@link #entering}
 * instead, which such a reader holds too. Two kinds of reader can do with less. One that found its row by primary key
 * needs no {@code entering}, since no second row can get that key. One that knows the primary key of each matching row
 * holds those in place of {@code leaving}.
 */
final class TableLabels {

    /** Held by every reader, and written by a statement that may write anything. */
    static final long EVERY_TABLE = Labels.someKey(Labels.ANY_TABLE);

    /** Held by a reader that may have read anything. */
    static final long ANY_TABLE = Labels.whole(Labels.ANY_TABLE);

    /** Written by every write, for the holders of {@link #ANY_TABLE}. */
    static final long SOME_TABLE = Labels.of(Labels.ANY_TABLE, 0);

    /** Held by nobody. It tells other instances to read the catalogue again. */
    static final long SCHEMA = Labels.of(Labels.sectionOfTable(""), 0);

    private TableLabels() {}

    static long whole(SqlTable table) {
        return Labels.whole(table.section());
    }

    /** Held by every reader of some rows, and written by a statement that may write any row. */
    static long everyRow(SqlTable table) {
        return Labels.someKey(table.section());
    }

    /** Written by an insert that has no other label, for the readers of the whole table. */
    static long someRow(SqlTable table) {
        return Labels.of(table.section(), 0);
    }

    static long value(SqlTable table, KeyColumn column, long fingerprint) {
        return Labels.of(table.section(), Labels.hash(seed(column, 1)) + fingerprint);
    }

    static long entering(SqlTable table, KeyColumn column) {
        return Labels.of(table.section(), Labels.hash(seed(column, 2)));
    }

    static long leaving(SqlTable table, KeyColumn column) {
        return table.isRowKey(column) ? everyRow(table) : Labels.of(table.section(), Labels.hash(seed(column, 3)));
    }

    private static long seed(KeyColumn column, int purpose) {
        return ((long) column.name().hashCode() << 2) + purpose;
    }
}

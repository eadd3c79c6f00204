package dev.lru.sql;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/** The row keys of one table in a query's result. */
final class ReturnedKeys {

    /** A reader of more rows holds fewer labels, and goes more often. */
    static final int MOST = 1_000;

    final Set<Long> keys = new HashSet<>();
    boolean hasNull;

    /** Returns false if the keys are of no use any more. */
    boolean add(RowRead read, ResultSet row) throws SQLException {
        KeyColumn rowKey = requireNonNull(read.table().rowKey());
        Object value = read.place() == RowRead.BY_NAME ? row.getObject(rowKey.name()) : row.getObject(read.place());
        if (value == null) {
            hasNull = true;
            return true;
        }
        Long key = rowKey.fingerprint(value);
        if (key != null) {
            keys.add(key);
        }
        return key != null && keys.size() <= MOST;
    }
}

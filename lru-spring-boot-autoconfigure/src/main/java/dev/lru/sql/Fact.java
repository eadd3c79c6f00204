package dev.lru.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One row of a database's catalogue. Names are in lower case.
 *
 * @param name of the table or routine
 * @param detail a type, another table, or a definition. Null for a definition that cannot be read.
 */
record Fact(
        Kind kind,
        String name,
        String schema,
        String column,
        @Nullable String detail,
        String mode) {

    enum Kind {
        /** Its mode is {@code computed} if any write may change it, and {@code filled} if null or 0 may be replaced. */
        COLUMN,
        PRIMARY,
        FOREIGN,
        /**
         * The detail is the child table, and the mode holds {@code delete} or {@code update} if that reaches it. The
         * column may be empty for a key of several.
         */
        CASCADE,
        VIEW,
        POLICY,
        /** Whatever runs when the table is written. Its mode is {@code before} if it can change the new row. */
        TRIGGER,
        /** The detail is a partition of the table, or inherits from it. */
        RELATIVE,
        /** Its mode is {@code stable} if it cannot write. */
        ROUTINE
    }

    static Fact of(ResultSet row) throws SQLException {
        return new Fact(
                Kind.valueOf(row.getString(1).strip()),
                lower(row.getString(2)),
                requireNonNullElse(row.getString(3), ""),
                lower(row.getString(4)),
                row.getString(5),
                lower(row.getString(6)));
    }

    /** The detail as a name. */
    String other() {
        return lower(detail);
    }

    private static String lower(@Nullable String text) {
        return text == null ? "" : text.toLowerCase(Locale.ROOT);
    }
}

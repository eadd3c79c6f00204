package dev.lru.sql;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table as a statement names it.
 *
 * @param end the index of the token after it
 */
record TableName(SqlTable table, String alias, int end) {

    private static final Set<String> NO_ALIAS = Tokens.words("""
            where set join inner left right full cross natural straight_join on using group having order limit offset
            fetch for lock window values value default returning select partition use force ignore tablesample
            """);

    /** Null unless a known table stands at the index. */
    static @Nullable TableName at(Tokens text, int index, Catalogue catalogue) {
        int last = text.endOfName(index);
        SqlTable table = text.at(index).is("only") ? null : catalogue.table(text.at(last));
        if (table == null) {
            return null;
        }
        int alias = text.at(last + 1).is("as") ? last + 2 : last + 1;
        return text.at(alias).isName() && !text.at(alias).isAny(NO_ALIAS)
                ? new TableName(table, text.at(alias).text(), alias + 1)
                : new TableName(table, table.name(), last + 1);
    }

    boolean has(Condition.Column column) {
        return column.qualifier().isEmpty()
                ? table.columns().contains(column.name())
                : column.qualifier().equals(alias);
    }

    /** Null unless the column is one of this table's keys. */
    @Nullable
    KeyColumn key(Condition.Column column) {
        return has(column) ? table.keys().get(column.name()) : null;
    }
}

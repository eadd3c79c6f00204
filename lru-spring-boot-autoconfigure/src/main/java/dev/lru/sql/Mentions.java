package dev.lru.sql;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables and routines that a text names, found by matching its words against the catalogue. */
final class Mentions {

    private static final Set<String> WRITES = Tokens.words("insert replace merge upsert update delete");
    private static final Set<String> BEFORE_NO_WRITE = Tokens.words(". as");
    private static final Set<String> MODIFIERS = Tokens.words("into ignore low_priority high_priority delayed only");
    private static final Set<String> UNREADABLE =
            Tokens.words("execute exec prepare create alter drop truncate refresh copy");
    private static final Set<String> QUERIES = Tokens.words("select update delete merge perform");
    private static final Set<String> AFTER_TABLES = Tokens.words(
            "where group having order limit offset fetch for union intersect except window returning set into when loop ;");
    private static final Set<String> NO_TABLE = Tokens.words("select with values table dual final new old");
    private static final Set<String> BEFORE_TABLE = Tokens.words("lateral only { oj");
    private static final Set<String> SET = Set.of("set");

    final Set<SqlTable> tables = new LinkedHashSet<>();
    final Set<SqlTable> targets = new LinkedHashSet<>();
    final Set<String> routines = new LinkedHashSet<>();
    boolean readsUnknown;
    boolean writesUnknown;
    int writes;

    /** Null unless a trigger with this text can be told to leave some columns of its new row alone. */
    @Nullable
    Set<String> assignedColumns;

    private Mentions() {}

    static Mentions ofUnreadable(boolean mayWrite) {
        Mentions mentions = new Mentions();
        mentions.readsUnknown = true;
        mentions.writesUnknown = mayWrite;
        return mentions;
    }

    static Mentions ofBody(Tokens body, Catalogue catalogue) {
        Mentions mentions = new Mentions();
        body.split(";").forEach(statement -> mentions.scan(statement, catalogue));
        if (body.hasAny(UNREADABLE)) {
            mentions.readsUnknown = true;
            mentions.writesUnknown = true;
        }
        mentions.assignedColumns = NewRow.assignedColumns(body);
        return mentions;
    }

    static Mentions of(Tokens statement, Catalogue catalogue) {
        Mentions mentions = new Mentions();
        mentions.scan(statement, catalogue);
        return mentions;
    }

    private void scan(Tokens text, Catalogue catalogue) {
        for (int i = 0; i < text.size(); i++) {
            Token token = text.at(i);
            addTo(tables, catalogue.table(token));
            if (catalogue.hasRoutine(token)) {
                routines.add(token.text());
            }
            if (token.is("call") && !text.at(i - 1).is(".") && text.at(i + 1).isName()) {
                boolean unknown = !catalogue.hasRoutine(text.at(text.endOfName(i + 1)));
                readsUnknown |= unknown;
                writesUnknown |= unknown;
            } else if (token.isAny(WRITES) && beginsWrite(text, i)) {
                writes++;
                addTargets(text.from(i), catalogue);
            } else if (!catalogue.isKnown() || isHiddenFunction(text, i, catalogue)) {
                boolean mayWrite = token.is("exec") || token.is("execute") || Functions.isUnknownCall(text, i);
                writesUnknown |= mayWrite;
                readsUnknown |= mayWrite;
            }
        }
        readsUnknown |= hasUnknownTable(text, catalogue, namesOfSubqueries(text), false);
    }

    /** MySQL's own functions belong to no schema. */
    private static boolean isHiddenFunction(Tokens text, int at, Catalogue catalogue) {
        return catalogue.dialect == Dialect.MYSQL
                && text.at(at - 1).is(".")
                && text.at(at + 1).is("(")
                && !catalogue.hasRoutine(text.at(at))
                && catalogue.table(text.at(at)) == null;
    }

    /** Some of the words are also functions, or parts of a locking clause, an upsert or a merge. */
    private static boolean beginsWrite(Tokens text, int at) {
        Token next = text.at(at + 1);
        boolean inMerge = text.at(at - 1).is("then") && text.slice(0, at).hasAny(Set.of("merge"));
        if (inMerge || text.at(at - 1).isAny(BEFORE_NO_WRITE)) {
            return false;
        }
        return text.at(at).is("update")
                ? !text.at(at - 1).is("for") && !text.at(at - 1).is("key") && !next.is("set")
                : !next.is("(");
    }

    private void addTargets(Tokens write, Catalogue catalogue) {
        boolean deletes = write.at(0).is("delete");
        int name = deletes && write.at(1).is("from") ? 2 : 1;
        while (write.at(name).isAny(MODIFIERS)) {
            name++;
        }
        name = write.endOfName(name);
        // MySQL can update or delete from several tables at once.
        boolean several = deletes && (!write.at(1).is("from") || write.find(0, Set.of("using")) < write.size());
        int end = several ? write.size() : write.at(0).is("update") ? write.find(0, SET) : name + 1;
        Set<SqlTable> named = new LinkedHashSet<>();
        for (int i = 1; i < end; i++) {
            addTo(named, catalogue.table(write.at(i)));
        }
        targets.addAll(named);
        writesUnknown |= several
                ? named.isEmpty() || hasUnknownTable(write, catalogue, Set.of(), false)
                : catalogue.table(write.at(name)) == null
                        || (write.at(0).is("update")
                                && hasUnknownTable(write.slice(1, end), catalogue, Set.of(), true));
    }

    /** Each name that stands before "as (", with or without a list of columns. */
    private static Set<String> namesOfSubqueries(Tokens text) {
        Set<String> names = new HashSet<>();
        for (int i = text.hasAny(Set.of("with")) ? 0 : text.size(); i < text.size(); i++) {
            Token before = text.at(i - 1);
            if (text.at(i).isName() && (before.is("with") || before.is("recursive") || before.is(","))) {
                int as = text.at(i + 1).is("(") ? text.after(i + 1) : i + 1;
                if (text.at(as).is("as") && text.at(as + 1).isAny(Set.of("(", "not", "materialized"))) {
                    names.add(text.at(i).text());
                }
            }
        }
        return names;
    }

    /** Whether a name stands where a table must, and is none that the catalogue has. */
    private static boolean hasUnknownTable(Tokens text, Catalogue catalogue, Set<String> subqueries, boolean inTables) {
        boolean inQuery = inTables;
        boolean amongTables = inTables;
        boolean tableIsNext = inTables;
        for (int i = 0; i < text.size(); i++) {
            Token token = text.at(i);
            if (token.is("(")) {
                int end = text.after(i);
                if (hasUnknownTable(text.slice(i + 1, end - 1), catalogue, subqueries, tableIsNext)) {
                    return true;
                }
                i = end - 1;
                tableIsNext = false;
            } else if (tableIsNext
                    && token.isName()
                    && !token.isAny(NO_TABLE)
                    && !token.isAny(BEFORE_TABLE)
                    && !token.isAny(MODIFIERS)) {
                i = text.endOfName(i);
                Token name = text.at(i);
                if (catalogue.table(name) == null
                        && !subqueries.contains(name.text())
                        && !text.at(i + 1).is("(")) {
                    return true;
                }
                tableIsNext = false;
            } else if (!token.isAny(BEFORE_TABLE) && !(tableIsNext && token.isAny(MODIFIERS))) {
                inQuery |= token.isAny(QUERIES);
                boolean begins = (token.is("from") && inQuery && !text.at(i - 1).is("distinct"))
                        || (token.is("using")
                                && inQuery
                                && !text.at(i + 1).is("(")
                                && !text.at(i - 1).is(")"))
                        || token.is("join")
                        || token.is("straight_join")
                        || (token.is("table") && !text.at(i + 1).is("("));
                amongTables = begins || (amongTables && !token.isAny(AFTER_TABLES) && !token.isAny(NO_TABLE));
                tableIsNext = begins || (amongTables && token.is(","));
            }
        }
        return false;
    }

    private static void addTo(Set<SqlTable> tables, @Nullable SqlTable table) {
        if (table != null) {
            tables.add(table);
        }
    }
}

package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link SqlPlan} of one text, which may hold several statements. */
final class SqlPlanner {

    private static final Set<String> OF_DATA =
            Tokens.words("select with values table insert update delete merge replace call explain analyze set");
    private static final Set<String> HARMLESS = Tokens.words(
            "show savepoint release lock unlock reset discard listen unlisten notify use vacuum checkpoint");
    private static final Set<String> OF_ANY_DATA = Tokens.words("truncate copy load refresh execute exec");
    private static final Set<String> ENDING = Tokens.words("commit rollback end abort");
    private static final Set<String> OF_TRANSACTIONS = Tokens.words("""
            begin start transaction work isolation level read write only committed uncommitted repeatable serializable
            deferrable with consistent snapshot , commit rollback end abort and chain no
            """);
    private static final Set<String> OPENING = Tokens.words("set begin start");
    private static final Set<String> OF_SNAPSHOTS =
            Tokens.words("isolation transaction_isolation deferrable snapshot write");
    private static final Set<String> RUNNING_ON =
            Tokens.words("select insert update delete merge truncate exec execute");
    private static final Set<String> BEFORE_VERB = Tokens.words("( { =");
    private static final int DEEPEST = 100;
    private static final int LONGEST_PUZZLE = 300;

    private final Catalogue catalogue;
    private final Reach reach;
    private final List<RowRead> rowReads = new ArrayList<>();
    private final List<RowWrite> rowWrites = new ArrayList<>();
    private final List<SqlTable> temporaries = new ArrayList<>();
    private SqlPlan.Boundary boundary = SqlPlan.Boundary.NONE;
    private boolean changesSchema;
    private boolean precedesSnapshot;
    private String summary = "";
    private @Nullable String puzzle;

    private SqlPlanner(Catalogue catalogue) {
        this.catalogue = catalogue;
        reach = new Reach(catalogue);
    }

    static SqlPlan plan(String sql, Catalogue catalogue) {
        Tokens text = Lexer.read(sql, catalogue.dialect);
        SqlPlanner planner = new SqlPlanner(catalogue);
        if (text == null || isTooDeep(text)) {
            planner.addUnknown("(text that is too long, too deep, or unclear in its quotes or comments)", true);
            return planner.plan();
        }
        List<Tokens> statements =
                text.split(";").stream().filter(part -> part.size() > 0).toList();
        for (Tokens statement : statements) {
            if (planner.boundary == SqlPlan.Boundary.ENDS) {
                // A transaction may follow, so the earlier writes stay open a little longer.
                planner.boundary = SqlPlan.Boundary.BEGINS;
            }
            planner.add(statement, statements.size() == 1);
        }
        return planner.plan();
    }

    private static boolean isTooDeep(Tokens text) {
        int depth = 0;
        for (int i = 0; i < text.size() && depth <= DEEPEST; i++) {
            depth += text.at(i).is("(") ? 1 : text.at(i).is(")") && depth > 0 ? -1 : 0;
        }
        return depth > DEEPEST;
    }

    private void add(Tokens text, boolean alone) {
        int first = 0;
        while (text.at(first).isAny(BEFORE_VERB) || text.at(first).kind() == Token.Kind.PARAMETER) {
            first++;
        }
        Token verb = text.at(first);
        precedesSnapshot |= verb.is("lock") || (verb.isAny(OPENING) && text.hasAny(OF_SNAPSHOTS));
        boolean mayRunOn = catalogue.dialect == Dialect.OTHER && (verb.is("set") || verb.isAny(HARMLESS));
        int next = mayRunOn ? text.find(first + 1, RUNNING_ON) : text.size();
        if (next < text.size()) {
            // SQL Server needs no semicolon between statements.
            add(text.slice(0, next), false);
            add(text.from(next), false);
        } else if (text.all().stream().allMatch(token -> token.isAny(OF_TRANSACTIONS))) {
            // After a definition, the word may be part of a routine's body.
            boolean ends = verb.isAny(ENDING) && !text.hasAny(Set.of("chain")) && !changesSchema;
            moveBoundary(ends ? SqlPlan.Boundary.ENDS : SqlPlan.Boundary.BEGINS);
        } else if (verb.is("set") && text.hasAny(Set.of("autocommit"))) {
            moveBoundary(SqlPlan.Boundary.CHANGES_AUTO_COMMIT);
        } else if (verb.is("set") && text.hasAny(Set.of("uncommitted"))) {
            moveBoundary(SqlPlan.Boundary.SHOWS_UNCOMMITTED);
        } else if (verb.isAny(OF_DATA)) {
            addOfData(text, verb, alone);
        } else if (!verb.isAny(HARMLESS) && !(verb.is("rollback") && text.hasAny(Set.of("to")))) {
            addDefinition(text, verb);
        }
    }

    private void addDefinition(Tokens text, Token verb) {
        TemporaryDdl ddl = TemporaryDdl.of(text);
        SqlTable table = ddl == null ? null : catalogue.table(ddl.table());
        if (ddl == null || (table != null && !table.isTemporary())) {
            // The rest of such a statement may hold a password with no quotes.
            addUnknown(verb.kind() == Token.Kind.WORD ? verb.text() : "?", !verb.isAny(OF_ANY_DATA));
            return;
        }
        Mentions mentions = TemporaryDdl.mentionsOf(text, catalogue);
        if (!catalogue.isKnown()) {
            // Only a temporary table is worth reading the catalogue for.
            addUnknown(verb.text(), !ddl.creates() && !verb.isAny(OF_ANY_DATA));
        } else if ((table == null && !ddl.creates()) || !mentions.routines.isEmpty()) {
            // A column's default may call the routine at each insert.
            addUnknown(verb.text(), ddl.creates());
        } else {
            SqlTable temporary = SqlTable.temporary(ddl.table().text());
            temporaries.add(temporary);
            mentions.targets.add(temporary);
            reach.add(mentions);
            summary = verb.text() + " (a temporary table)";
        }
    }

    private void moveBoundary(SqlPlan.Boundary next) {
        boundary = boundary == SqlPlan.Boundary.CHANGES_AUTO_COMMIT ? boundary : next;
    }

    private void addUnknown(String verb, boolean mayDefine) {
        reach.readsAnything = true;
        reach.writesAnything = true;
        changesSchema |= mayDefine;
        summary = verb;
        puzzle = verb;
    }

    private void addOfData(Tokens text, Token verb, boolean alone) {
        Mentions mentions = Mentions.of(text, catalogue);
        if (verb.is("set") && !text.hasAny(Set.of("(", "for"))) {
            return;
        }
        reach.addCalls(mentions);
        List<RowRead> reads = alone && mentions.writes == 0 ? SelectParser.parse(text, catalogue, reach) : null;
        RowWrite write = mentions.writes == 1 ? WriteParser.parse(text, catalogue, reach) : null;
        if (reads != null) {
            rowReads.addAll(reads);
        } else if (write != null) {
            rowWrites.add(write);
        } else {
            reach.add(mentions);
        }
        // A load that only logs its run would otherwise outdate itself.
        boolean onlyInserts =
                write != null && write.before() == null && !text.hasAny(Set.of("select", "table", "returning", "on"));
        if (write != null && !onlyInserts) {
            mentions.tables.forEach(reach::read);
        }
        if (summary.isEmpty() || mentions.writes > 0) {
            summary = Stream.concat(mentions.targets.stream().map(SqlTable::name), mentions.routines.stream())
                    .findFirst()
                    .map(name -> verb.text() + " " + name)
                    .orElse(verb.text());
        }
        if (puzzle == null && (reach.writesAnything || (reach.readsAnything && write == null))) {
            puzzle = withoutValues(text);
        }
    }

    /** MySQL may take double quotes for a text, and a word that begins with a digit is a number in some form. */
    private String withoutValues(Tokens text) {
        StringJoiner shown = new StringJoiner(" ");
        for (int i = 0; i < text.size() && shown.length() < LONGEST_PUZZLE; i++) {
            Token token = text.at(i);
            boolean isValue = switch (token.kind()) {
                case SIGN -> false;
                case WORD -> Character.isDigit(token.text().charAt(0)) || token.is("true") || token.is("false");
                case QUOTED -> catalogue.dialect == Dialect.MYSQL && catalogue.table(token) == null;
                default -> true;
            };
            shown.add(isValue ? "?" : token.text());
        }
        return shown.toString().replace(" . ", ".");
    }

    private SqlPlan plan() {
        List<Long> read = new ArrayList<>();
        if (reach.readsAnything) {
            read.add(TableLabels.ANY_TABLE);
            rowReads.clear();
        } else if (!reach.read.isEmpty() || !rowReads.isEmpty() || !reach.called.isEmpty()) {
            read.add(TableLabels.EVERY_TABLE);
            reach.read.forEach(table -> read.add(TableLabels.whole(table)));
        }
        List<Long> written = new ArrayList<>();
        if (reach.writesAnything) {
            written.add(TableLabels.EVERY_TABLE);
            rowWrites.clear();
        } else if (!reach.written.isEmpty() || !rowWrites.isEmpty()) {
            written.add(TableLabels.SOME_TABLE);
            reach.written.forEach(table -> written.add(TableLabels.everyRow(table)));
        }
        if (changesSchema) {
            written.add(TableLabels.SCHEMA);
        }
        return new SqlPlan(
                List.copyOf(read),
                List.copyOf(rowReads),
                List.copyOf(written),
                List.copyOf(rowWrites),
                List.copyOf(temporaries),
                boundary,
                precedesSnapshot,
                summary,
                puzzle);
    }
}

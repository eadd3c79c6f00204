package dev.lru.sql;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole tables that a statement comes to read and write, through views, routines, triggers and cascades. */
final class Reach {

    final Set<SqlTable> read = new LinkedHashSet<>();
    final Set<SqlTable> written = new LinkedHashSet<>();
    final Set<String> called = new HashSet<>();
    boolean readsAnything;
    boolean writesAnything;

    private final Catalogue catalogue;

    Reach(Catalogue catalogue) {
        this.catalogue = catalogue;
    }

    void add(Mentions text) {
        addCalls(text);
        text.tables.forEach(this::read);
        text.targets.forEach(this::write);
    }

    /** All but the tables that the text names itself. */
    void addCalls(Mentions text) {
        readsAnything |= text.readsUnknown;
        writesAnything |= text.writesUnknown;
        for (String routine : text.routines) {
            if (called.add(routine)) {
                definitions(routine, Fact.Kind.ROUTINE).forEach(this::add);
            }
        }
    }

    void read(SqlTable table) {
        // Its rows may have come from anywhere.
        readsAnything |= table.isTemporary();
        if (read.add(table)) {
            for (Mentions view : definitions(table.name(), Fact.Kind.VIEW)) {
                // Reading a view that is hidden from us, or a table on another server, is taken to write nothing.
                readsAnything |= view.readsUnknown || view.writesUnknown;
                if (!view.writesUnknown) {
                    add(view);
                }
            }
            definitions(table.name(), Fact.Kind.POLICY).forEach(this::add);
        }
    }

    private void write(@Nullable SqlTable table) {
        if (table == null) {
            writesAnything = true;
        } else if (written.add(table)) {
            for (Mentions view : definitions(table.name(), Fact.Kind.VIEW)) {
                writesAnything |= view.readsUnknown;
                view.tables.forEach(this::write);
            }
            catalogue.facts(table.name(), Fact.Kind.RELATIVE).forEach(fact -> write(catalogue.table(fact.other())));
            addConsequences(table, cascade -> !cascade.mode().isEmpty());
        }
    }

    /** What a write of the table sets off. */
    void addConsequences(SqlTable table, Predicate<Fact> cascades) {
        definitions(table.name(), Fact.Kind.TRIGGER).forEach(this::add);
        catalogue.facts(table.name(), Fact.Kind.CASCADE).stream()
                .filter(cascades)
                .forEach(cascade -> write(catalogue.table(cascade.other())));
    }

    /** Whether a trigger may give the column another value than the statement does. */
    boolean mayAssign(SqlTable table, String column) {
        return catalogue.facts(table.name(), Fact.Kind.TRIGGER).stream()
                .filter(trigger -> trigger.mode().equals("before"))
                .map(catalogue::mentionsOf)
                // In PostgreSQL, the trigger only names the function that holds its text.
                .flatMap(trigger -> catalogue.dialect == Dialect.POSTGRESQL
                        ? trigger.routines.stream().flatMap(name -> definitions(name, Fact.Kind.ROUTINE).stream())
                        : Stream.of(trigger))
                .anyMatch(body -> body.assignedColumns == null || body.assignedColumns.contains(column));
    }

    private List<Mentions> definitions(String name, Fact.Kind kind) {
        return catalogue.facts(name, kind).stream().map(catalogue::mentionsOf).toList();
    }
}

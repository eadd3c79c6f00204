package dev.lru.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one database has said about its tables and routines, and the temporary tables that were created since. */
final class Catalogue {

    private static final int MOST_TEMPORARIES = 1_000;

    private record Subject(String name, Fact.Kind kind) {}

    final Dialect dialect;

    /** All but those that the tables hold. Tenants' schemas repeat theirs. */
    private final Map<Subject, Set<Fact>> facts = new HashMap<>();

    private final Map<String, SqlTable> tables = new HashMap<>();
    private final Map<String, SqlTable> temporaries = new ConcurrentHashMap<>();
    private final Map<Fact, Mentions> definitions = new ConcurrentHashMap<>();

    Catalogue(Dialect dialect, List<Fact> given) {
        this.dialect = dialect;
        List<Fact> shapes = new ArrayList<>();
        for (Fact fact : given) {
            switch (fact.kind()) {
                case COLUMN, PRIMARY, FOREIGN -> shapes.add(fact);
                case RELATIVE -> {
                    add(fact);
                    add(new Fact(Fact.Kind.RELATIVE, fact.other(), "", "", fact.name(), ""));
                }
                default -> add(fact);
            }
        }
        shapes.stream().collect(Collectors.groupingBy(Fact::name)).forEach((name, shape) -> {
            boolean showsOtherRows = Stream.of(Fact.Kind.VIEW, Fact.Kind.POLICY, Fact.Kind.RELATIVE)
                    .anyMatch(kind -> !facts(name, kind).isEmpty());
            if (shape.stream().anyMatch(fact -> fact.kind() == Fact.Kind.COLUMN)) {
                tables.put(name, SqlTable.of(name, shape, showsOtherRows));
            }
        });
    }

    private void add(Fact fact) {
        facts.computeIfAbsent(new Subject(fact.name(), fact.kind()), same -> new HashSet<>())
                .add(fact);
    }

    /** False if the database could not be asked, or has no tables. */
    boolean isKnown() {
        return !tables.isEmpty();
    }

    boolean hidesTriggersOfEveryTable() {
        return isKnown()
                && tables.keySet().stream()
                        .allMatch(name ->
                                facts(name, Fact.Kind.TRIGGER).stream().anyMatch(fact -> fact.detail() == null));
    }

    /** Whatever the order in which the database gave its rows. */
    boolean saysTheSameAs(Catalogue other) {
        return dialect == other.dialect && tables.equals(other.tables) && facts.equals(other.facts);
    }

    Collection<SqlTable> tables() {
        return tables.values();
    }

    @Nullable
    SqlTable table(Token name) {
        return name.isName() ? table(name.text()) : null;
    }

    @Nullable
    SqlTable table(String name) {
        SqlTable table = tables.get(name);
        return table != null ? table : temporaries.get(name);
    }

    /** Returns whether the table is new. */
    boolean addTemporary(SqlTable table) {
        if (temporaries.size() >= MOST_TEMPORARIES) {
            temporaries.clear();
        }
        return temporaries.put(table.name(), table) == null;
    }

    boolean hasRoutine(Token name) {
        return name.isName() && facts.containsKey(new Subject(name.text(), Fact.Kind.ROUTINE));
    }

    Set<Fact> facts(String name, Fact.Kind kind) {
        return facts.getOrDefault(new Subject(name, kind), Set.of());
    }

    /** What the definition of a view, policy, trigger or routine mentions. */
    Mentions mentionsOf(Fact definition) {
        return definitions.computeIfAbsent(definition, fact -> {
            Tokens text = fact.detail() == null ? null : Lexer.read(fact.detail(), dialect);
            return text == null ? Mentions.ofUnreadable(!fact.mode().equals("stable")) : Mentions.ofBody(text, this);
        });
    }
}

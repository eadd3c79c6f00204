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
import org.jspecify.annotations.Nullable;

/** What one database has said about its tables and routines. It never changes. */
final class Catalogue {

    final Dialect dialect;

    private final Map<String, List<Fact>> facts;
    private final Map<String, SqlTable> tables = new HashMap<>();
    private final Set<String> routines = new HashSet<>();
    private final Map<Fact, Mentions> definitions = new ConcurrentHashMap<>();

    Catalogue(Dialect dialect, List<Fact> given) {
        this.dialect = dialect;
        List<Fact> all = new ArrayList<>(given);
        for (Fact fact : given) {
            if (fact.kind() == Fact.Kind.RELATIVE) {
                all.add(new Fact(Fact.Kind.RELATIVE, fact.other(), "", "", fact.name(), ""));
            } else if (fact.kind() == Fact.Kind.ROUTINE) {
                routines.add(fact.name());
            }
        }
        facts = all.stream().collect(Collectors.groupingBy(Fact::name));
        facts.forEach((name, ofName) -> {
            if (ofName.stream().anyMatch(fact -> fact.kind() == Fact.Kind.COLUMN)) {
                tables.put(name, SqlTable.of(name, ofName));
            }
        });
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
        return dialect == other.dialect
                && tables.equals(other.tables)
                && facts.keySet().equals(other.facts.keySet())
                && facts.entrySet().stream()
                        .allMatch(named -> Set.copyOf(named.getValue())
                                .equals(Set.copyOf(other.facts.getOrDefault(named.getKey(), List.of()))));
    }

    Collection<SqlTable> tables() {
        return tables.values();
    }

    @Nullable
    SqlTable table(Token name) {
        return name.isName() ? tables.get(name.text()) : null;
    }

    @Nullable
    SqlTable table(String name) {
        return tables.get(name);
    }

    boolean hasRoutine(Token name) {
        return name.isName() && routines.contains(name.text());
    }

    List<Fact> facts(String name, Fact.Kind kind) {
        return facts.getOrDefault(name, List.of()).stream()
                .filter(fact -> fact.kind() == kind)
                .toList();
    }

    /** What the definition of a view, policy, trigger or routine mentions. */
    Mentions mentionsOf(Fact definition) {
        return definitions.computeIfAbsent(definition, fact -> {
            Tokens text = fact.detail() == null ? null : Lexer.read(fact.detail(), dialect);
            return text == null ? Mentions.ofUnreadable(!fact.mode().equals("stable")) : Mentions.ofBody(text, this);
        });
    }
}

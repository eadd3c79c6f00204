package dev.lru.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Narrows a simple insert, update or delete to the keys of its rows. */
final class WriteParser {

    private static final Set<String> AFTER_CONDITION = Tokens.words("returning order limit fetch");
    private static final Set<String> AFTER_ASSIGNMENTS = Tokens.words("where from returning order limit fetch");
    private static final Set<String> AFTER_ROWS = Tokens.words("on returning as union order limit");
    private static final List<Operand> UNKNOWN = List.of(Operand.UNKNOWN);

    private final Tokens text;
    private final Catalogue catalogue;
    private final Reach reach;

    private WriteParser(Tokens text, Catalogue catalogue, Reach reach) {
        this.text = text;
        this.catalogue = catalogue;
        this.reach = reach;
    }

    /** Null for any other form. Otherwise what the write sets off is added to the reach. */
    static @Nullable RowWrite parse(Tokens text, Catalogue catalogue, Reach reach) {
        WriteParser parser = new WriteParser(text, catalogue, reach);
        if (text.at(0).is("insert") && text.at(1).is("into")) {
            return parser.insert();
        }
        return text.at(0).is("update") ? parser.update() : text.at(0).is("delete") ? parser.delete() : null;
    }

    private @Nullable TableName target(int index) {
        TableName target = TableName.at(text, index, catalogue);
        return target == null || target.table().keys().isEmpty() ? null : target;
    }

    private @Nullable RowWrite insert() {
        TableName target = TableName.at(text, 2, catalogue);
        if (target == null
                || Stream.of(Fact.Kind.VIEW, Fact.Kind.RELATIVE)
                        .anyMatch(kind ->
                                !catalogue.facts(target.table().name(), kind).isEmpty())) {
            return null;
        }
        SqlTable table = target.table();
        int values = text.at(target.end()).is("(") ? text.after(target.end()) : target.end();
        Tokens named = text.slice(target.end(), values).inBrackets();
        List<String> columns = named == null
                ? table.columns()
                : named.split(",").stream()
                        .map(name -> name.at(name.size() - 1).text())
                        .toList();
        int end = text.find(values, AFTER_ROWS);
        if (!text.at(values).is("values") || text.from(end).hasAny(Set.of("update", "union"))) {
            return null;
        }
        Map<KeyColumn, List<Operand>> after = new LinkedHashMap<>();
        for (Tokens row : text.slice(values + 1, end).split(",")) {
            Tokens inner = row.inBrackets();
            List<Tokens> given = inner == null ? List.of() : inner.split(",");
            for (KeyColumn key : table.keys().values()) {
                int place = given.size() == columns.size() ? columns.indexOf(key.name()) : -1;
                after.computeIfAbsent(key, same -> new ArrayList<>())
                        .add(place < 0 ? Operand.UNKNOWN : Operand.of(given.get(place)));
            }
        }
        reach.addConsequences(table, cascade -> false);
        return new RowWrite(table, null, withHiddenChanges(table, after));
    }

    private @Nullable RowWrite update() {
        TableName target = target(1);
        if (target == null || !text.at(target.end()).is("set")) {
            return null;
        }
        SqlTable table = target.table();
        int end = text.find(target.end(), AFTER_ASSIGNMENTS);
        Map<KeyColumn, List<Operand>> before = condition(target, end);
        Map<KeyColumn, List<Operand>> after = new LinkedHashMap<>();
        Set<String> assigned = new HashSet<>();
        for (Tokens assignment : text.slice(target.end() + 1, end).split(",")) {
            int sign = assignment.find(0, Set.of("="));
            Condition.Column column = Condition.Column.of(assignment.slice(0, sign));
            if (column == null || !target.has(column) || !assigned.add(column.name())) {
                return null;
            }
            KeyColumn key = target.key(column);
            if (key != null) {
                after.put(key, List.of(Operand.of(assignment.from(sign + 1))));
            }
        }
        if (before == null) {
            return null;
        }
        withHiddenChanges(table, after);
        // Nothing is known of what happens to a referenced column that is no key of ours.
        reach.addConsequences(table, cascade -> {
            KeyColumn referenced = table.keys().get(cascade.column());
            return cascade.mode().contains("update") && (referenced == null || after.containsKey(referenced));
        });
        return new RowWrite(table, before, after);
    }

    /** Hibernate names the alias before "from" for MySQL. */
    private @Nullable RowWrite delete() {
        int from = text.at(1).is("from") ? 1 : 2;
        TableName target = text.at(from).is("from") ? target(from + 1) : null;
        Map<KeyColumn, List<Operand>> before = target == null ? null : condition(target, target.end());
        if (target == null || before == null) {
            return null;
        }
        reach.addConsequences(target.table(), cascade -> cascade.mode().contains("delete"));
        return new RowWrite(target.table(), before, Map.of());
    }

    private @Nullable Map<KeyColumn, List<Operand>> condition(TableName target, int where) {
        if (!text.at(where).is("where")) {
            return null;
        }
        Map<KeyColumn, List<Operand>> known = new HashMap<>();
        for (Condition.Equality equality :
                new Condition(text.slice(where + 1, text.find(where, AFTER_CONDITION))).equalities) {
            KeyColumn key = target.key(equality.column());
            if (key != null) {
                known.put(key, equality.values());
            }
        }
        return known;
    }

    private Map<KeyColumn, List<Operand>> withHiddenChanges(SqlTable table, Map<KeyColumn, List<Operand>> after) {
        for (KeyColumn key : table.keys().values()) {
            if (key.computed() || reach.mayAssign(table, key.name())) {
                after.put(key, UNKNOWN);
            }
        }
        return after;
    }
}

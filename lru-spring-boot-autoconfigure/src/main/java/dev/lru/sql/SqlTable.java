package dev.lru.sql;

import dev.lru.freshness.ledger.Labels;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view. Namesakes in several schemas count as one table, which has keys only if they all agree.
 *
 * @param columns in their order
 * @param keys the integer and UUID columns of its primary key and foreign keys, and those named like a foreign key
 * @param rowKey the key that is the whole primary key, if there is one
 */
record SqlTable(
        String name,
        int section,
        List<String> columns,
        Map<String, KeyColumn> keys,
        @Nullable KeyColumn rowKey) {

    /**
     * @param facts the columns and keys of all tables with this name
     * @param showsOtherRows whether a write to another table can change what this one shows
     */
    static SqlTable of(String name, List<Fact> facts, boolean showsOtherRows) {
        List<SqlTable> namesakes = facts.stream()
                .collect(Collectors.groupingBy(Fact::schema, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(ofSchema -> inSchema(name, ofSchema))
                .filter(table -> !table.columns.isEmpty())
                .distinct()
                .toList();
        if (namesakes.size() == 1 && !showsOtherRows) {
            return namesakes.get(0);
        }
        List<String> columns = namesakes.stream()
                .flatMap(table -> table.columns.stream())
                .distinct()
                .toList();
        return new SqlTable(name, Labels.sectionOfTable(name), columns, Map.of(), null);
    }

    private static SqlTable inSchema(String name, List<Fact> facts) {
        List<String> columns = columnsOf(facts, Fact.Kind.COLUMN);
        List<String> primary = columnsOf(facts, Fact.Kind.PRIMARY);
        List<String> foreign = columnsOf(facts, Fact.Kind.FOREIGN);
        Map<String, KeyColumn> keys = new LinkedHashMap<>();
        for (Fact fact : facts) {
            String column = fact.column();
            KeyColumn.Type type = fact.kind() == Fact.Kind.COLUMN ? KeyColumn.typeOf(fact.other()) : null;
            if (type != null
                    && (primary.contains(column) || foreign.contains(column) || column.endsWith("_id"))
                    && columns.indexOf(column) == columns.lastIndexOf(column)) {
                keys.put(
                        column,
                        new KeyColumn(
                                column,
                                type,
                                fact.mode().equals("computed"),
                                fact.mode().equals("filled")));
            }
        }
        return new SqlTable(
                name,
                Labels.sectionOfTable(name),
                columns,
                keys,
                primary.size() == 1 ? keys.get(primary.get(0)) : null);
    }

    private static List<String> columnsOf(List<Fact> facts, Fact.Kind kind) {
        return facts.stream()
                .filter(fact -> fact.kind() == kind)
                .map(Fact::column)
                .toList();
    }

    static SqlTable temporary(String name) {
        return new SqlTable(name, Labels.sectionOfTable(name), List.of(), Map.of(), null);
    }

    boolean isTemporary() {
        return columns.isEmpty();
    }

    boolean isRowKey(KeyColumn column) {
        return column.equals(rowKey);
    }
}

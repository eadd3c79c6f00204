package dev.lru.sql;

import dev.lru.freshness.ledger.Labels;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** @param facts all that bear its name */
    static SqlTable of(String name, List<Fact> facts) {
        List<SqlTable> namesakes = facts.stream()
                .filter(fact -> fact.kind() == Fact.Kind.COLUMN)
                .map(Fact::schema)
                .distinct()
                .map(schema -> inSchema(
                        name,
                        facts.stream()
                                .filter(fact -> fact.schema().equals(schema))
                                .toList()))
                .distinct()
                .toList();
        boolean showsOtherRows = facts.stream()
                .map(Fact::kind)
                .anyMatch(Set.of(Fact.Kind.VIEW, Fact.Kind.POLICY, Fact.Kind.RELATIVE)::contains);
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

    boolean isRowKey(KeyColumn column) {
        return column.equals(rowKey);
    }
}

package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Narrows a query with no subquery, whose tables are joined by inner and left joins, to the keys of its rows. */
final class SelectParser {

    private static final Set<String> NESTING =
            Tokens.words("select table values with union intersect except minus into");
    private static final Set<String> TAIL =
            Tokens.words("group having window qualify order limit offset fetch for lock");
    private static final Set<String> AFTER_JOIN = Tokens.words(
            "join inner left right full cross natural straight_join , on where group having window qualify order limit offset fetch for lock");
    private static final Set<String> GROUPING = Tokens.words("group having window qualify");
    private static final Set<String> LIMITS = Tokens.words("limit offset fetch skip");
    private static final Set<String> ORDERING = Tokens.words("order by asc desc nulls first last ,");

    /** The first table has no condition. */
    private record Joined(TableName name, boolean left, Condition on) {}

    private record Bound(KeyColumn column, List<Operand> values) {}

    private final List<Joined> tables;
    private final Tokens columns;
    private final Tokens filter;
    private final Tokens tail;
    private final Condition where;

    /** Whether each row of the result stands for one row of the join. */
    private final boolean plain;

    private final boolean limited;

    private SelectParser(List<Joined> tables, Tokens columns, Tokens filter, Tokens tail) {
        this.tables = tables;
        this.columns = columns.at(0).is("distinct") ? columns.from(1) : columns;
        this.filter = filter;
        this.tail = tail;
        where = new Condition(filter);
        plain = !Functions.mayAggregate(columns)
                && !Functions.mayAggregate(tail)
                && !tail.hasAny(GROUPING)
                && !columns.hasAny(Set.of("on", "top", "limit", "rownum"));
        limited = tail.hasAny(LIMITS);
    }

    /** Null for any other form. Otherwise the tables that are read as a whole are added to the reach. */
    static @Nullable List<RowRead> parse(Tokens text, Catalogue catalogue, Reach reach) {
        int from = text.find(0, Set.of("from"));
        TableName first = TableName.at(text, from + 1, catalogue);
        if (!text.at(0).is("select")
                || text.from(1).hasAny(NESTING)
                || first == null
                || text.at(from - 1).is("distinct")) {
            return null;
        }
        List<Joined> tables = new ArrayList<>(List.of(new Joined(first, false, new Condition(text.slice(0, 0)))));
        int at = first.end();
        while (text.at(at).isAny(Set.of("join", "inner", "left"))) {
            int join = text.at(at).is("join") ? at : text.at(at + 1).is("outer") ? at + 2 : at + 1;
            TableName name = text.at(join).is("join") ? TableName.at(text, join + 1, catalogue) : null;
            if (name == null || !text.at(name.end()).is("on")) {
                return null;
            }
            int end = text.find(name.end() + 1, AFTER_JOIN);
            tables.add(new Joined(name, text.at(at).is("left"), new Condition(text.slice(name.end() + 1, end))));
            at = end;
        }
        int tail = text.find(at, TAIL);
        if ((at != tail && !text.at(at).is("where"))
                || (text.at(at).is("for") && !text.at(at + 1).is("update"))
                || tables.stream().map(table -> table.name.alias()).distinct().count() < tables.size()) {
            return null;
        }
        return new SelectParser(tables, text.slice(1, from), text.slice(at + 1, tail), text.from(tail)).reads(reach);
    }

    private List<RowRead> reads(Reach reach) {
        List<RowRead> reads = new ArrayList<>();
        for (Joined table : tables) {
            RowRead read = readOf(table);
            if (read == null) {
                reach.read(table.name.table());
            } else {
                reads.add(read);
            }
        }
        return reads;
    }

    private @Nullable RowRead readOf(Joined joined) {
        SqlTable table = joined.name.table();
        int place = plain ? placeOfRowKey(joined) : RowRead.NOT_RETURNED;
        Bound filtered = boundBy(where, joined);
        Bound bound = filtered != null ? filtered : boundByJoin(joined);
        if (bound == null) {
            KeyColumn rowKey = table.rowKey();
            return rowKey != null && place != RowRead.NOT_RETURNED && onlyAddsColumns(joined)
                    ? new RowRead(
                            table,
                            rowKey,
                            List.of(),
                            joined.left ? RowRead.Proof.JOINED : RowRead.Proof.REQUIRED,
                            place)
                    : null;
        }
        if (table.isRowKey(bound.column)) {
            // Any row at all shows that a single key was found.
            boolean single = bound.values.size() == 1 && !bound.values.get(0).array();
            return plain && (filtered != null || !joined.left)
                    ? new RowRead(
                            table,
                            bound.column,
                            bound.values,
                            RowRead.Proof.FOUND,
                            single ? RowRead.NOT_RETURNED : place)
                    : new RowRead(table, bound.column, bound.values, RowRead.Proof.NOTHING, RowRead.NOT_RETURNED);
        }
        return place != RowRead.NOT_RETURNED && returnsEveryMatch(joined, filtered != null)
                ? new RowRead(table, bound.column, bound.values, RowRead.Proof.LISTED, place)
                : new RowRead(table, bound.column, bound.values, RowRead.Proof.NOTHING, RowRead.NOT_RETURNED);
    }

    /** The primary key if the condition binds that, and else any key. */
    private @Nullable Bound boundBy(Condition condition, Joined joined) {
        Bound best = null;
        for (Condition.Equality equality : condition.equalities) {
            KeyColumn key = keyOf(joined, equality.column());
            if (key != null && (best == null || joined.name.table().isRowKey(key))) {
                best = new Bound(key, equality.values());
            }
        }
        return best;
    }

    /** A key that the table's own join makes equal to a column which the filter binds. */
    private @Nullable Bound boundByJoin(Joined joined) {
        for (Condition.Link link : joined.on.links) {
            for (Condition.Equality equality : where.equalities) {
                Condition.Column bound = equality.column();
                Condition.Column own =
                        link.left().equals(bound) ? link.right() : link.right().equals(bound) ? link.left() : null;
                KeyColumn key = own == null ? null : keyOf(joined, own);
                if (key != null
                        && tables.stream()
                                .map(other -> keyOf(other, bound))
                                .anyMatch(partner -> partner != null && partner.type() == key.type())) {
                    return new Bound(key, equality.values());
                }
            }
        }
        return null;
    }

    private @Nullable KeyColumn keyOf(Joined joined, Condition.Column column) {
        return tables.stream().filter(table -> table.name.has(column)).count() == 1 ? joined.name.key(column) : null;
    }

    /** Whether the equality on the first table is all that can keep a row of this table out of the result. */
    private boolean returnsEveryMatch(Joined joined, boolean filtered) {
        return !limited
                && where.terms == 1
                && boundBy(where, tables.get(0)) != null
                && tables.stream().skip(1).allMatch(Joined::left)
                && (filtered || joined.on.terms == 1);
    }

    /** Whether the table's values have no say in which rows of the other tables are returned. */
    private boolean onlyAddsColumns(Joined joined) {
        List<Joined> later = tables.subList(tables.indexOf(joined) + 1, tables.size());
        if (!isJoinedByRowKey(joined)
                || mayName(filter, joined)
                || !later.stream().allMatch(Joined::left)) {
            return false;
        }
        return !limited || (joined.left && later.stream().allMatch(this::isJoinedByRowKey) && isOrderedWithout(joined));
    }

    private boolean isJoinedByRowKey(Joined joined) {
        if (joined.on.terms != 1 || joined.on.links.size() != 1) {
            return false;
        }
        Condition.Link link = joined.on.links.get(0);
        boolean leftIsOwn = joined.name.has(link.left());
        KeyColumn key = keyOf(joined, leftIsOwn ? link.left() : link.right());
        return leftIsOwn != joined.name.has(link.right())
                && key != null
                && joined.name.table().isRowKey(key);
    }

    /** An order by a place or an alias may hide any column, and a later table's rows follow from this table's. */
    private boolean isOrderedWithout(Joined joined) {
        Tokens order = tail.slice(0, tail.find(0, LIMITS));
        List<Joined> earlier = tables.subList(0, tables.indexOf(joined));
        for (int i = 0; i < order.size(); i++) {
            String alias = order.at(i).text();
            if (order.endOfName(i) == i + 2
                    && earlier.stream().anyMatch(table -> table.name.alias().equals(alias))) {
                i += 2;
            } else if (!order.at(i).isAny(ORDERING)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the text may name the table, or a later one, whose rows follow from this table's. */
    private boolean mayName(Tokens text, Joined joined) {
        return tables.subList(tables.indexOf(joined), tables.size()).stream()
                .map(Joined::name)
                .anyMatch(name -> IntStream.range(0, text.size())
                        .anyMatch(i -> text.at(i).isName()
                                && (text.at(i).text().equals(name.alias())
                                        || (!text.at(i - 1).is(".")
                                                && name.table()
                                                        .columns()
                                                        .contains(text.at(i).text())))));
    }

    private int placeOfRowKey(Joined joined) {
        KeyColumn rowKey = joined.name.table().rowKey();
        List<Tokens> items = rowKey == null ? List.of() : columns.split(",");
        for (int i = 0; i < items.size(); i++) {
            Tokens item = items.get(i);
            if (item.at(item.size() - 1).is("*")) {
                return items.size() == 1 && tables.size() == 1 ? RowRead.BY_NAME : RowRead.NOT_RETURNED;
            }
            int end = item.endOfName(0) + 1;
            Condition.Column column = Condition.Column.of(item.slice(0, Math.min(end, item.size())));
            boolean bare = end == item.size() || (item.at(end).is("as") && end + 2 == item.size());
            if (column != null && bare && Objects.equals(keyOf(joined, column), rowKey)) {
                return i + 1;
            }
        }
        return RowRead.NOT_RETURNED;
    }
}

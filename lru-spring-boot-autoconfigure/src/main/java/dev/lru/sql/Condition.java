package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The equalities that every row must meet which passes a {@code where} or an {@code on}. */
final class Condition {

    /** @param qualifier the name or alias of its table, or empty */
    record Column(String qualifier, String name) {

        /** Null if the text is anything more. */
        static @Nullable Column of(Tokens text) {
            int last = text.size() - 1;
            if (!text.at(0).isName() || text.endOfName(0) != last) {
                return null;
            }
            return new Column(text.at(last - 2).text(), text.at(last).text());
        }
    }

    record Equality(Column column, List<Operand> values) {}

    record Link(Column left, Column right) {}

    /** Each binds more loosely than "and", or may hold an "and" of its own. */
    private static final Set<String> LOOSER = Tokens.words("or xor | case @");

    private static final Set<String> AND_OR_BETWEEN = Set.of("and", "between");
    private static final Set<String> COMPARISONS = Set.of("=", "in");

    final List<Equality> equalities = new ArrayList<>();
    final List<Link> links = new ArrayList<>();

    /** How many terms are joined by "and", understood or not. */
    int terms;

    Condition(Tokens text) {
        add(text);
    }

    private void add(Tokens text) {
        if (text.find(0, LOOSER) < text.size()) {
            terms++;
            return;
        }
        for (int start = 0; start < text.size(); ) {
            int end = text.find(start, AND_OR_BETWEEN);
            while (text.at(end).is("between")) {
                end = text.find(text.find(end, Set.of("and")) + 1, AND_OR_BETWEEN);
            }
            addTerm(text.slice(start, end));
            start = end + 1;
        }
    }

    private void addTerm(Tokens term) {
        Tokens inner = term.inBrackets();
        if (inner != null && inner.find(0, Set.of("select", "with", "values", "table", ",")) == inner.size()) {
            add(inner);
            return;
        }
        terms++;
        int sign = term.find(0, COMPARISONS);
        Column left = Column.of(term.slice(0, sign));
        Tokens rest = term.from(sign + 1);
        Column right = Column.of(rest);
        if (left != null && term.at(sign).is("in")) {
            Tokens list = rest.inBrackets();
            addEquality(
                    left,
                    list == null
                            ? List.of()
                            : list.split(",").stream().map(Operand::of).toList());
        } else if (left != null && right != null) {
            links.add(new Link(left, right));
        } else if (left != null && rest.at(0).is("any") && rest.size() == 4) {
            addEquality(left, List.of(new Operand(Operand.of(rest.slice(2, 3)).parameter(), Parameters.UNKNOWN, true)));
        } else if (left != null) {
            addEquality(left, List.of(Operand.of(rest)));
        } else if (right != null && term.at(sign).is("=")) {
            addEquality(right, List.of(Operand.of(term.slice(0, sign))));
        }
    }

    private void addEquality(Column column, List<Operand> values) {
        if (!values.isEmpty() && !values.contains(Operand.UNKNOWN)) {
            equalities.add(new Equality(column, values));
        }
    }
}

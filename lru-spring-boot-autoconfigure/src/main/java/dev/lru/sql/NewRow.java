package dev.lru.sql;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out which columns of the new row a trigger may change. */
final class NewRow {

    private static final Set<String> ROWS = Tokens.words("new old null");

    private NewRow() {}

    /** Null if it may be any. Within brackets the row is only read, unless a procedure is called. */
    static @Nullable Set<String> assignedColumns(Tokens body) {
        Set<String> columns = new HashSet<>();
        boolean calls = body.hasAny(Set.of("call"));
        boolean returnsOld = false;
        for (int i = 0; i < body.size(); i = calls ? i + 1 : body.after(i)) {
            Token token = body.at(i);
            if (token.is("return")
                    && !(body.at(i + 1).isAny(ROWS) && body.at(i + 2).is(";"))) {
                return null;
            }
            returnsOld |= token.is("return") && body.at(i + 1).is("old");
            boolean isRow = token.isName()
                    && (token.text().equals("new")
                            || (token.text().equals("old") && !body.at(i + 1).is(".")));
            if (isRow && body.at(i + 1).is(".")) {
                columns.add(body.at(i + 2).text());
            } else if (isRow && !body.at(i - 1).is("return")) {
                return null;
            }
        }
        // The old row, once changed and returned, takes the place of the new one.
        for (int i = 0; returnsOld && i < body.size(); i = calls ? i + 1 : body.after(i)) {
            if (body.at(i).is("old") && body.at(i + 1).is(".")) {
                columns.add(body.at(i + 2).text());
            }
        }
        return columns;
    }
}

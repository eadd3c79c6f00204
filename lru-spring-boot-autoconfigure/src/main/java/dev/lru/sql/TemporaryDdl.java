package dev.lru.sql;

import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that creates, indexes, empties or drops one table, which may be a temporary one. The catalogue does not
 * list those, so it need not be read again.
 *
 * @param creates whether it creates a temporary table that takes no part in another table
 */
record TemporaryDdl(Token table, boolean creates) {

    private static final Set<String> TEMPORARY = Tokens.words("temp temporary");
    private static final Set<String> BEFORE_NAME = Tokens.words("local temp temporary table if not exists");
    private static final Set<String> TIES = Tokens.words("inherits partition including execute mrg_myisam merge");
    private static final Set<String> BEFORE_NO_WRITE = Tokens.words("on commit");

    /** Null for any other form. */
    static @Nullable TemporaryDdl of(Tokens text) {
        int name = 1;
        while (text.at(name).isAny(BEFORE_NAME)) {
            name++;
        }
        if (!text.at(0).is("create")) {
            boolean empties = text.at(0).is("truncate")
                    || (text.at(0).is("drop") && text.slice(0, name).hasAny(Set.of("table")));
            return empties && name == text.size() - 1 ? new TemporaryDdl(text.at(name), false) : null;
        }
        boolean indexes = text.at(text.at(1).is("unique") ? 2 : 1).is("index");
        boolean creates =
                text.slice(0, name).hasAny(TEMPORARY) && text.slice(0, name).hasAny(Set.of("table"));
        name = indexes ? text.find(0, Set.of("on")) + 1 : name;
        return (indexes || creates) && text.endOfName(name) == name && !text.hasAny(TIES)
                ? new TemporaryDdl(text.at(name), creates)
                : null;
    }

    /** What the statement mentions, but for clauses such as "on commit delete rows". */
    static Mentions mentionsOf(Tokens text, Catalogue catalogue) {
        return Mentions.of(
                new Tokens(IntStream.range(0, text.size())
                        .filter(i -> !(text.at(i - 1).isAny(BEFORE_NO_WRITE)
                                && (text.at(i).is("delete") || text.at(i).is("update"))))
                        .mapToObj(text::at)
                        .toList()),
                catalogue);
    }
}

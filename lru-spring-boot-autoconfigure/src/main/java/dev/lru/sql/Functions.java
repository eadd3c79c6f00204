package dev.lru.sql;

import java.util.Set;
import java.util.stream.IntStream;

/** Tells the calls that surely work on one row's values from those that may do more. */
final class Functions {

    private static final Set<String> KEYWORDS = Tokens.words("""
            select from where and or not in on as by join using values exists any all some over filter when then else
            case between like union intersect except having distinct limit offset first next top with set is table
            """);
    private static final Set<String> SCALARS = Tokens.words("""
            coalesce nullif cast lower upper trim concat length char_length substring substr replace abs round floor
            ceiling mod extract position locate greatest least varchar char numeric decimal timestamp
            """);

    /** The last two tell of MySQL's previous statement, so the catalogue must not be read on their account. */
    private static final Set<String> AGGREGATES =
            Tokens.words("count sum min max avg row_number rank dense_rank found_rows row_count");

    private Functions() {}

    /** Whether the text may sum up several rows, or give a row where it has read none. */
    static boolean mayAggregate(Tokens text) {
        return IntStream.range(0, text.size()).anyMatch(i -> text.at(i).is("over") || isCallBeyondScalars(text, i));
    }

    /** Whether the token calls what may be the application's own function. */
    static boolean isUnknownCall(Tokens text, int at) {
        return isCallBeyondScalars(text, at) && !text.at(at).isAny(AGGREGATES);
    }

    private static boolean isCallBeyondScalars(Tokens text, int at) {
        Token name = text.at(at);
        return name.isName()
                && text.at(at + 1).is("(")
                && (text.at(at - 1).is(".") || !(name.isAny(KEYWORDS) || name.isAny(SCALARS)));
    }
}

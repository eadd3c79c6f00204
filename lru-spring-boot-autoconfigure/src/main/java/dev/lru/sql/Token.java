package dev.lru.sql;

import java.util.Set;

/**
 * One word, literal or sign of a statement.
 *
 * @param text in lower case and without quotes. For a parameter, its number.
 */
record Token(Kind kind, String text) {

    enum Kind {
        WORD,
        QUOTED,
        NUMBER,
        STRING,
        PARAMETER,
        SIGN,
        END
    }

    static final Token END = new Token(Kind.END, "");

    /** Whether it is this keyword or sign. */
    boolean is(String wanted) {
        return (kind == Kind.WORD || kind == Kind.SIGN) && text.equals(wanted);
    }

    boolean isAny(Set<String> wanted) {
        return (kind == Kind.WORD || kind == Kind.SIGN) && wanted.contains(text);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }
}

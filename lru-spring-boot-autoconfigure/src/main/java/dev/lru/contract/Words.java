package dev.lru.contract;

import java.util.Locale;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The words of one line of an operation list, up to any comment. A fault is an {@link IllegalArgumentException}. */
final class Words {

    /** Commas are left out: in {@code get 1,234} a comma could as well group digits. */
    private static final String DELIMITERS = " \t=\u00A0";

    private final StringTokenizer rest;
    private @Nullable String current;

    Words(String line) {
        int comment = line.indexOf('#');
        rest = new StringTokenizer(
                (comment < 0 ? line : line.substring(0, comment)).toLowerCase(Locale.ROOT), DELIMITERS);
        advance();
    }

    boolean isEmpty() {
        return current == null;
    }

    /** Takes the next word if it is the given one. */
    boolean take(String word) {
        boolean matches = word.equals(current);
        if (matches) {
            advance();
        }
        return matches;
    }

    String next(String meaning) {
        String word = current;
        if (word == null) {
            throw new IllegalArgumentException("the " + meaning + " is missing");
        }
        advance();
        return word;
    }

    long number(String meaning) {
        String word = next(meaning);
        try {
            return Long.parseLong(word);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "the " + meaning + " " + Rows.quote(word) + " is not a whole number that fits in 64 bits", e);
        }
    }

    long number(String meaning, long least, long most) {
        long number = number(meaning);
        if (number < least || number > most) {
            throw new IllegalArgumentException(
                    "the " + meaning + " " + number + " is too " + (number < least ? "small" : "large"));
        }
        return number;
    }

    void requireEnd() {
        if (current != null) {
            throw new IllegalArgumentException(Rows.quote(current) + " does not belong here");
        }
    }

    private void advance() {
        current = rest.hasMoreTokens() ? rest.nextToken() : null;
    }
}

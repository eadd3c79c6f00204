package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a statement into tokens, and drops its comments. */
final class Lexer {

    private static final int MOST_TOKENS = 1_000_000;

    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$");

    private final String sql;
    private final Dialect dialect;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int parameters;

    private Lexer(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
    }

    /** Null if the text is too long, or the server might cut it differently. */
    static @Nullable Tokens read(String sql, Dialect dialect) {
        Lexer lexer = new Lexer(sql, dialect);
        boolean clear = true;
        while (clear && lexer.at < sql.length()) {
            clear = lexer.next() && lexer.tokens.size() <= MOST_TOKENS;
        }
        return clear ? new Tokens(lexer.tokens) : null;
    }

    private boolean next() {
        char first = sql.charAt(at);
        if (Character.isWhitespace(first)) {
            at++;
        } else if (beginsLineComment(first)) {
            skipLine();
        } else if (sql.startsWith("/*", at)) {
            return skipComment();
        } else if (first == '\'') {
            return quoted(Token.Kind.STRING, false);
        } else if (first == '"' || first == '`') {
            return quoted(Token.Kind.QUOTED, false);
        } else if (dialect == Dialect.POSTGRESQL && (first == 'e' || first == 'E') && charAt(at + 1) == '\'') {
            at++;
            return quoted(Token.Kind.STRING, true);
        } else if (first == '$' && dialect != Dialect.MYSQL) {
            return dollarQuoted();
        } else if (first == '?') {
            return parameter();
        } else if (isInWord(first)) {
            word();
        } else {
            add(Token.Kind.SIGN, String.valueOf(first), at + 1);
        }
        return true;
    }

    private boolean beginsLineComment(char first) {
        if (dialect == Dialect.MYSQL) {
            return first == '#' || (sql.startsWith("--", at) && charAt(at + 2) <= ' ');
        }
        return sql.startsWith("--", at) || (dialect == Dialect.H2 && sql.startsWith("//", at));
    }

    private void skipLine() {
        while (at < sql.length() && charAt(at) != '\n' && (charAt(at) != '\r' || dialect == Dialect.MYSQL)) {
            at++;
        }
    }

    /** MySQL runs what stands in some comments, and only PostgreSQL and H2 are known to nest comments. */
    private boolean skipComment() {
        if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
            return false;
        }
        int depth = 1;
        for (at += 2; depth > 0 && at < sql.length(); at++) {
            if (sql.startsWith("*/", at)) {
                depth--;
                at++;
            } else if (sql.startsWith("/*", at)) {
                if (dialect == Dialect.MYSQL || dialect == Dialect.OTHER) {
                    return false;
                }
                depth++;
                at++;
            }
        }
        return depth == 0;
    }

    private boolean quoted(Token.Kind kind, boolean backslashEscapes) {
        char quote = sql.charAt(at);
        // In MySQL, a session's mode decides whether a backslash escapes a quote.
        boolean inDoubt = dialect == Dialect.MYSQL && quote != '`';
        for (int end = at + 1; end < sql.length(); end++) {
            char next = sql.charAt(end);
            if (next == '\\' && inDoubt && charAt(end + 1) == quote) {
                return false;
            } else if ((next == '\\' && (backslashEscapes || inDoubt)) || (next == quote && charAt(end + 1) == quote)) {
                end++;
            } else if (next == quote) {
                String doubled = String.valueOf(quote).repeat(2);
                add(kind, sql.substring(at + 1, end).replace(doubled, doubled.substring(1)), end + 1);
                return true;
            }
        }
        return false;
    }

    private boolean dollarQuoted() {
        Matcher quote = DOLLAR_QUOTE.matcher(sql).region(at, sql.length());
        if (!quote.lookingAt()) {
            add(Token.Kind.SIGN, "$", at + 1);
            return true;
        }
        int end = sql.indexOf(quote.group(), quote.end());
        if (end >= 0) {
            add(Token.Kind.STRING, "", end + quote.group().length());
        }
        return end >= 0;
    }

    /** PostgreSQL's driver reads two marks as an operator. H2 lets a mark carry its number. */
    private boolean parameter() {
        if (dialect == Dialect.POSTGRESQL && charAt(at + 1) == '?') {
            add(Token.Kind.SIGN, "??", at + 2);
        } else {
            add(Token.Kind.PARAMETER, Integer.toString(++parameters), at + 1);
        }
        return true;
    }

    private void word() {
        int end = at;
        boolean digits = true;
        for (; end < sql.length() && isInWord(sql.charAt(end)); end++) {
            digits &= sql.charAt(end) >= '0' && sql.charAt(end) <= '9';
        }
        add(digits ? Token.Kind.NUMBER : Token.Kind.WORD, sql.substring(at, end), end);
    }

    private static boolean isInWord(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '$' || character > 0xA0;
    }

    private char charAt(int index) {
        return index < sql.length() ? sql.charAt(index) : 0;
    }

    private void add(Token.Kind kind, String text, int end) {
        tokens.add(new Token(kind, text.toLowerCase(Locale.ROOT)));
        at = end;
    }
}

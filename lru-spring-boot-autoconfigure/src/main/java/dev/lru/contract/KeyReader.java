package dev.lru.contract;

import dev.lru.contract.Rows.Row;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a plain list of keys, one a line. The opening rows tell what a key looks like, and so what is a title. */
final class KeyReader {

    private static final int MAX_TITLE_ROWS = 5;
    private static final Pattern COLUMN_NAME = Pattern.compile("(?i)(\\w+[ _-])?(key|id|url|path|name)s?");
    private static final Pattern NUMBER_LIKE = Pattern.compile("[-+]?\\p{Nd}[\\p{Nd}.,;\\s+E]*");
    private static final Pattern ROUNDED_NUMBER = Pattern.compile("[0-9][.,][0-9]+[eE]\\+[0-9]+");
    private static final Pattern NUMBERS_SIDE_BY_SIDE = Pattern.compile("[0-9]+[ |]+[0-9][0-9 |]*");
    private static final Pattern OPERATION = Pattern.compile("(?i)(get|put|remove) +-?[0-9]+( .*)?");

    private final Rows rows;
    private final boolean numeric;

    KeyReader(Rows rows) throws IOException {
        this.rows = rows;
        List<String> opening = rows.opening().stream().map(Row::text).toList();
        numeric = opening.stream().filter(KeyReader::isNumber).count() * 2 >= opening.size();
        int titles = countTitles(opening);
        if (titles == opening.size()) {
            throw rows.malformed(rows.opening().get(0), "the file holds a title, but no keys");
        }
        for (int title = 0; title < titles; title++) {
            rows.next();
        }
    }

    /** The next key, or null after the last. */
    @Nullable
    String next() throws IOException {
        Row row = rows.next();
        if (row == null) {
            return null;
        }
        String problem = isNumber(row.text()) ? null : problemWith(row);
        if (problem != null) {
            throw rows.malformed(row, Rows.quote(row.text()) + problem);
        }
        return row.text();
    }

    /** Among words, a title is told by a form that no key has: first a phrase, then the name of a column. */
    private int countTitles(List<String> opening) {
        if (numeric) {
            return (int) opening.stream()
                    .limit(MAX_TITLE_ROWS)
                    .takeWhile(text -> !NUMBER_LIKE.matcher(text).matches())
                    .count();
        }
        int phrases =
                countOnlyAtTheTop(opening, text -> text.contains(" "), Math.min(MAX_TITLE_ROWS, opening.size() / 2));
        return phrases + countOnlyAtTheTop(opening.subList(phrases, opening.size()), COLUMN_NAME.asMatchPredicate(), 1);
    }

    /** How many rows pass the test, if they all stand at the top and are few enough; otherwise 0. */
    private static int countOnlyAtTheTop(List<String> rows, Predicate<String> test, int most) {
        long atTheTop = rows.stream().limit(most).takeWhile(test).count();
        return atTheTop == rows.stream().filter(test).count() ? (int) atTheTop : 0;
    }

    private @Nullable String problemWith(Row row) {
        String text = row.text();
        if (ROUNDED_NUMBER.matcher(text).matches()) {
            return " is a number that a spreadsheet has rounded: export the keys as text";
        }
        if (!row.quoted() && OPERATION.matcher(text).matches()) {
            return " is an operation, but the file does not begin with \"" + OperationReader.FORMAT + " "
                    + OperationReader.FIRST_VERSION + "\"";
        }
        if (!row.quoted() && hasColumns(text)) {
            return " has several columns: keep only the keys, or put the key in quotes if this is one key";
        }
        if (numeric && !row.quoted()) {
            return " is not a number, as the other keys are: remove the line, or put it in quotes if it is a key";
        }
        return null;
    }

    /** A separator within brackets belongs to the key, as in {@code SimpleKey [1, 2]}. */
    private static boolean hasColumns(String text) {
        int depth = 0;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if ("([{".indexOf(character) >= 0) {
                depth++;
            } else if (")]}".indexOf(character) >= 0) {
                depth--;
            } else if (depth <= 0 && Rows.isSeparator(character)) {
                return true;
            }
        }
        return NUMBERS_SIDE_BY_SIDE.matcher(text).matches();
    }

    private static boolean isNumber(String text) {
        int start = text.length() > 1 && text.charAt(0) == '-' ? 1 : 0;
        for (int i = start; i < text.length(); i++) {
            if (!Character.isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}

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
    private static final Pattern ROUNDED_NUMBER = Pattern.compile("[0-9][.,][0-9]+[eE]\\+[0-9]+");
    private static final Pattern NUMBERS_SIDE_BY_SIDE = Pattern.compile("[0-9]+[ |]+[0-9][0-9 |]*");
    private static final Pattern OPERATION = Pattern.compile("(?i)(get|put|remove) +-?[0-9]+( .*)?");

    private final Rows rows;
    private final boolean numeric;

    KeyReader(Rows rows) throws IOException {
        this.rows = rows;
        List<Row> opening = rows.opening();
        numeric = mostly(opening, KeyReader::isNumber);
        for (int title = countTitles(opening); title > 0; title--) {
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

    private int countTitles(List<Row> opening) {
        boolean keysAreWords = mostly(opening, text -> !text.contains(" "));
        int titles = 0;
        while (titles < Math.min(MAX_TITLE_ROWS, opening.size() - 1)) {
            String text = opening.get(titles).text();
            boolean isTitle = numeric
                    ? text.chars().anyMatch(Character::isLetter) || text.chars().noneMatch(Character::isDigit)
                    : (keysAreWords && text.contains(" "))
                            || COLUMN_NAME.matcher(text).matches();
            // A row that comes back is a key, whatever it looks like.
            if (!isTitle
                    || opening.stream().filter(row -> row.text().equals(text)).count() > 1) {
                break;
            }
            titles++;
        }
        return titles;
    }

    private @Nullable String problemWith(Row row) {
        String text = row.text();
        if (ROUNDED_NUMBER.matcher(text).matches()) {
            return " is a number that a spreadsheet has rounded: export the keys as text";
        }
        if (!row.quoted() && OPERATION.matcher(text).matches()) {
            return " is an operation, but the file does not begin with \"" + OperationReader.FORMAT + " "
                    + OperationReader.VERSION + "\"";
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

    private static boolean mostly(List<Row> rows, Predicate<String> test) {
        return rows.stream().map(Row::text).filter(test).count() * 2 >= rows.size();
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

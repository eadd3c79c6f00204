package dev.lru.contract;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines that say something, rid of what editors and spreadsheets leave around them. */
final class Rows {

    /** How many rows are read ahead to tell what kind of list a file is. */
    private static final int OPENING_ROWS = 100;

    private static final int MAX_QUOTED_LENGTH = 40;

    private final Lines lines;
    private final Deque<Row> ahead = new ArrayDeque<>();
    private final List<Row> opening;

    /** A line's text, which is never empty, and whether quotes stood around it. */
    record Row(long lineNumber, String text, boolean quoted) {}

    Rows(Lines lines) throws IOException {
        this.lines = lines;
        Row row;
        while (ahead.size() < OPENING_ROWS && (row = read()) != null) {
            ahead.add(row);
        }
        opening = List.copyOf(ahead);
        if (opening.isEmpty()) {
            throw lines.malformed(1, "the file holds no keys and no operations");
        }
    }

    /** The first rows of the file, at least one. {@link #next} returns them too. */
    List<Row> opening() {
        return opening;
    }

    @Nullable
    Row next() throws IOException {
        return ahead.isEmpty() ? read() : ahead.remove();
    }

    MalformedListException malformed(Row row, String problem) {
        return lines.malformed(row.lineNumber(), problem);
    }

    /** A file's text as it may stand in a message. */
    static String quote(String text) {
        return '"' + printable(text, MAX_QUOTED_LENGTH) + '"';
    }

    /** The text on one line, free of control characters, and cut after the given length. */
    static String printable(String text, int maxLength) {
        String cut = text.length() > maxLength ? text.substring(0, maxLength) + "..." : text;
        return cut.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}\\uFFFD]", "?");
    }

    static boolean isSeparator(char character) {
        return character == ',' || character == ';' || character == '\t';
    }

    private @Nullable Row read() throws IOException {
        for (String line = lines.next(); line != null; line = lines.next()) {
            String cell = trim(line, true);
            boolean quoted = isOneQuotedCell(cell);
            String text = quoted ? trim(cell.substring(1, cell.length() - 1), false) : cell;
            if (!text.isEmpty() && !isRemark(cell)) {
                return new Row(lines.number(), text, quoted);
            }
        }
        return null;
    }

    /** A comment, a Markdown fence, or the line in which Excel names its separator. A key may begin with '#'. */
    private static boolean isRemark(String cell) {
        return cell.equals("#") || cell.startsWith("# ") || cell.startsWith("```") || cell.equals("sep=");
    }

    private static boolean isOneQuotedCell(String cell) {
        if (cell.length() < 2) {
            return false;
        }
        String mark = cell.substring(0, 1);
        return (mark.equals("\"") || mark.equals("'"))
                && cell.endsWith(mark)
                && !cell.substring(1, cell.length() - 1)
                        .replace(mark + mark, "")
                        .contains(mark);
    }

    private static String trim(String text, boolean emptyCellsToo) {
        int start = 0;
        int end = text.length();
        while (start < end && isPadding(text.charAt(start), emptyCellsToo)) {
            start++;
        }
        while (start < end && isPadding(text.charAt(end - 1), emptyCellsToo)) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isPadding(char character, boolean emptyCellsToo) {
        // FORMAT covers the byte order mark and zero-width spaces.
        return Character.isSpaceChar(character)
                || Character.isISOControl(character)
                || Character.getType(character) == Character.FORMAT
                || (emptyCellsToo && isSeparator(character));
    }
}

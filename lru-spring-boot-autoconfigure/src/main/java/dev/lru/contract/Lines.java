package dev.lru.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The lines of a text file, gzipped or not. Unlike {@code BufferedReader}, it bounds a line and the whole text. */
final class Lines implements Closeable {

    static final int MAX_LINE_LENGTH = 4096;
    static final long MAX_LINES = 50_000_000;
    static final long MAX_CHARACTERS = 1_000_000_000;

    private static final int END = -1;
    private static final char UNDECODABLE = '\uFFFD';

    private final String source;
    private final long maxLines;
    private final long maxCharacters;
    private final Reader text;
    private final char[] buffer = new char[8192];
    private final char[] line = new char[MAX_LINE_LENGTH];
    private int position;
    private int filled;
    private long characters;
    private long number;
    private boolean afterCarriageReturn;

    Lines(String source, InputStream bytes) throws IOException {
        this(source, bytes, MAX_LINES, MAX_CHARACTERS);
    }

    Lines(String source, InputStream bytes, long maxLines, long maxCharacters) throws IOException {
        this.source = source;
        this.maxLines = maxLines;
        this.maxCharacters = maxCharacters;
        this.text = new InputStreamReader(unzipped(new BufferedInputStream(bytes)), UTF_8);
    }

    /** The next line without its ending, or null after the last. */
    @Nullable
    String next() throws IOException {
        number++;
        int next = read();
        if (afterCarriageReturn && next == '\n') {
            next = read();
        }
        if (next == END) {
            return null;
        }
        if (number > maxLines) {
            throw malformed(number, "the file is longer than the limit of " + maxLines + " lines");
        }
        int length = 0;
        for (; next != END && next != '\n' && next != '\r'; next = read()) {
            if (next == UNDECODABLE || next == 0) {
                throw malformed(number, "this is not UTF-8 text: save the file as UTF-8, plain or gzipped");
            }
            if (length == MAX_LINE_LENGTH) {
                throw malformed(number, "the line is longer than the limit of " + MAX_LINE_LENGTH + " characters");
            }
            line[length++] = (char) next;
        }
        afterCarriageReturn = next == '\r';
        return new String(line, 0, length);
    }

    /** The number of the line last returned, counted from 1. */
    long number() {
        return number;
    }

    MalformedListException malformed(long lineNumber, String problem) {
        return new MalformedListException(source, lineNumber, problem);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private int read() throws IOException {
        if (position == filled) {
            int count;
            try {
                count = text.read(buffer);
            } catch (EOFException | ZipException e) {
                throw brokenGzip(number, e);
            } catch (StackOverflowError e) {
                // JDK 17's GZIPInputStream calls itself for each empty member, and has no limit of its own.
                throw malformed(number, "the gzip data has thousands of empty members in a row");
            }
            if (count == END) {
                return END;
            }
            position = 0;
            filled = count;
        }
        if (++characters > maxCharacters) {
            throw malformed(number, "the text is longer than the limit of " + maxCharacters + " characters");
        }
        return buffer[position++];
    }

    private InputStream unzipped(BufferedInputStream bytes) throws IOException {
        bytes.mark(2);
        boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        bytes.reset();
        try {
            return gzipped ? new GZIPInputStream(bytes) : bytes;
        } catch (EOFException | ZipException e) {
            throw brokenGzip(1, e);
        }
    }

    private MalformedListException brokenGzip(long lineNumber, IOException cause) {
        MalformedListException broken = malformed(lineNumber, "the gzip data is damaged or cut short");
        broken.initCause(cause);
        return broken;
    }
}

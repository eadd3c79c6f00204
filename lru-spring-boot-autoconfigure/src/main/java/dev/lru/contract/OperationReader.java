package dev.lru.contract;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Clear;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Outcome;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import dev.lru.contract.Rows.Row;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an operation list, one operation at a time. Whatever a later version adds, version 1 must stay readable. */
final class OperationReader {

    static final String FORMAT = "lru-operations";
    static final int FIRST_VERSION = 1;

    /** Adds load times and keep-recent. */
    static final int SECOND_VERSION = 2;

    private final Rows rows;
    private final boolean secondVersion;
    private final Set<String> settingsSeen = new HashSet<>();
    private Bounds settings = Bounds.UNBOUNDED;
    private boolean hasOperations;
    private long elapsedNanos;
    private @Nullable CacheAction upcoming;

    /** Reads up to the first operation. Rows above the line that names the format are titles. */
    OperationReader(Rows rows) throws IOException {
        this.rows = rows;
        Row header = rows.next();
        while (header != null && !isHeader(header)) {
            header = rows.next();
        }
        if (header == null) {
            throw rows.malformed(
                    rows.opening().get(0), "an operation list begins with \"" + FORMAT + " " + FIRST_VERSION + "\"");
        }
        Words words = new Words(header.text());
        boolean named = words.take(FORMAT);
        secondVersion = words.take(String.valueOf(SECOND_VERSION));
        if (!named || !(secondVersion || words.take(String.valueOf(FIRST_VERSION)))) {
            throw rows.malformed(
                    header,
                    Rows.quote(header.text()) + " is not a version that this release reads: it reads " + FIRST_VERSION
                            + " and " + SECOND_VERSION);
        }
        upcoming = read();
    }

    static boolean recognizes(Rows rows) {
        return rows.opening().stream().anyMatch(OperationReader::isHeader);
    }

    Bounds settings() {
        return settings;
    }

    /** The next operation, or null after the last. */
    @Nullable
    CacheAction next() throws IOException {
        CacheAction operation = upcoming;
        upcoming = read();
        return operation;
    }

    private static boolean isHeader(Row row) {
        return row.text().toLowerCase(Locale.ROOT).startsWith(FORMAT);
    }

    private @Nullable CacheAction read() throws IOException {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            try {
                Words words = new Words(row.text());
                CacheAction operation = words.isEmpty() ? null : parse(words);
                words.requireEnd();
                if (operation != null) {
                    hasOperations = true;
                    return operation;
                }
            } catch (IllegalArgumentException e) {
                throw rows.malformed(row, String.valueOf(e.getMessage()));
            }
        }
        return null;
    }

    /** Returns null for a setting. */
    private @Nullable CacheAction parse(Words words) {
        String name = words.next("operation");
        return switch (name) {
            case "get" -> new Get(words.number("key"), outcome(words), weight(words));
            case "put" -> put(words);
            case "remove" -> new Remove(words.number("key"));
            case "clear" -> new Clear();
            case "advance" -> advance(duration(words));
            default -> {
                set(name, words);
                yield null;
            }
        };
    }

    private void set(String name, Words words) {
        settings = switch (name) {
            case "capacity" -> settings.withCapacity((int) words.number(name, -1, Integer.MAX_VALUE));
            case "max-weight" -> settings.withMaxWeight(words.number(name, 0, Long.MAX_VALUE));
            case "expire-after-write" -> settings.withAfterWrite(duration(words));
            case "expire-after-access" -> settings.withAfterAccess(duration(words));
            case "keep-recent" -> {
                requireSecondVersion(name);
                yield settings.withKeepRecent((int) words.number(name, 1, Integer.MAX_VALUE));
            }
            case FORMAT -> throw new IllegalArgumentException("a second list begins here: keep one list in a file");
            default ->
                throw new IllegalArgumentException(
                        Rows.quote(name) + " is neither an operation (get, put, remove, clear,"
                                + " advance) nor a setting (capacity, max-weight, expire-after-write,"
                                + " expire-after-access, keep-recent)");
        };
        if (hasOperations) {
            throw new IllegalArgumentException(name + " must come before the first operation");
        }
        if (!settingsSeen.add(name)) {
            throw new IllegalArgumentException(name + " is set twice");
        }
    }

    private Advance advance(long nanos) {
        if (nanos >= Long.MAX_VALUE - elapsedNanos) {
            throw new IllegalArgumentException("the clock passes the limit of 292 years");
        }
        elapsedNanos += nanos;
        return new Advance(nanos);
    }

    private Put put(Words words) {
        long key = words.number("key");
        ContractValue value = new ContractValue(words.take("value") ? words.number("value") : 0, weight(words));
        if (!words.take("load")) {
            return new Put(key, value);
        }
        requireSecondVersion("a load time");
        return new Put(key, value, duration(words));
    }

    private void requireSecondVersion(String feature) {
        if (!secondVersion) {
            throw new IllegalArgumentException(
                    feature + " needs a list that begins with \"" + FORMAT + " " + SECOND_VERSION + "\"");
        }
    }

    private static Outcome outcome(Words words) {
        if (words.take("hit")) {
            return Outcome.HIT;
        }
        return words.take("miss") ? Outcome.MISS : Outcome.UNKNOWN;
    }

    private static long weight(Words words) {
        return words.take("weight") ? words.number("weight", 0, Long.MAX_VALUE) : 1;
    }

    private static long duration(Words words) {
        return Durations.parse(words.next("duration"));
    }
}

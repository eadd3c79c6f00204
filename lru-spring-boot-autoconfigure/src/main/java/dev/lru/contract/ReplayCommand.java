package dev.lru.contract;

import dev.lru.contract.Replay.Bound;
import dev.lru.core.order.KeepRecent;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command line of {@link Replay}. */
final class ReplayCommand {

    private static final String USAGE = """
            Usage: java -cp JAR dev.lru.contract.Replay FILE BOUND... [--keep-recent RECENT]
              FILE    an operation list, or a list of keys, one a line; either may be gzipped
              BOUND   a capacity such as 200, or a weight such as 500B, 64KB, 16MB or 1GB
              RECENT  a share such as 10%, or a number of entries, to compare with exact order
            """;
    private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB");
    private static final Pattern BOUND = Pattern.compile("([0-9]+) ?(" + String.join("|", UNITS) + ")?");

    private static final String KEEP_RECENT = "--keep-recent";
    private static final Pattern RECENT = Pattern.compile("([0-9]{1,9})|(100|[0-9]{1,2}(?:\\.[0-9]+)?) ?%");
    private static final String EXACT = "100%";

    private ReplayCommand() {}

    private record Row(String bound, String recent) {}

    /** Returns the exit status. */
    static int run(List<String> args, PrintStream out, PrintStream err) {
        if (args.contains("--help") || args.contains("-h")) {
            out.print(USAGE);
            return 0;
        }
        List<String> words = new ArrayList<>();
        List<String> recents = new ArrayList<>(List.of(EXACT));
        for (int i = 0; i < args.size(); i++) {
            String arg = args.get(i);
            if (arg.startsWith(KEEP_RECENT + "=")) {
                recents.add(arg.substring(KEEP_RECENT.length() + 1));
            } else if (arg.equals(KEEP_RECENT)) {
                recents.add(++i < args.size() ? args.get(i) : "");
            } else {
                words.add(arg);
            }
        }
        if (words.size() < 2) {
            err.print(USAGE);
            return 2;
        }
        try {
            List<Row> rows = words.stream()
                    .skip(1)
                    .flatMap(bound -> recents.stream().map(recent -> new Row(bound, recent)))
                    .toList();
            List<Bound> bounds = rows.stream()
                    .map(row -> bound(row.bound()).keeping(keepRecent(row.recent())))
                    .toList();
            print(rows, Replay.run(file(words.get(0)), bounds), recents.size() > 1, out);
            return 0;
        } catch (IOException | IllegalArgumentException e) {
            err.println(e.getMessage());
            return 1;
        }
    }

    private static void print(List<Row> rows, List<ReplayResult> results, boolean compares, PrintStream out) {
        String format = "%1$12s" + (compares ? " %2$12s" : "") + " %3$12s %4$12s %5$9s"
                + (results.get(0).loadTime().isPresent() ? " %6$14s" : "") + "%n";
        out.printf(format, "bound", "keep-recent", "requests", "hits", "hit rate", "load time");
        for (int i = 0; i < rows.size(); i++) {
            ReplayResult result = results.get(i);
            out.printf(
                    format,
                    rows.get(i).bound(),
                    rows.get(i).recent(),
                    result.requests(),
                    result.hits(),
                    String.format(Locale.ROOT, "%.2f%%", 100 * result.hitRate()),
                    result.loadTime()
                            .map(time -> String.format(Locale.ROOT, "%.3fs", time.toNanos() / 1e9))
                            .orElse(""));
        }
    }

    private static KeepRecent keepRecent(String text) {
        Matcher matcher = RECENT.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException(Rows.quote(text) + " is not a value for " + KEEP_RECENT
                    + ": write a share of up to 100% such as 10%, or a number of entries such as 50");
        }
        return matcher.group(1) != null
                ? KeepRecent.entries(Integer.parseInt(matcher.group(1)))
                : KeepRecent.share(Double.parseDouble(matcher.group(2)) / 100);
    }

    private static Path file(String name) {
        Path file = Path.of(name);
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new IllegalArgumentException(name + " is not a file that can be read");
        }
        return file;
    }

    private static Bound bound(String text) {
        Matcher matcher = BOUND.matcher(text.toUpperCase(Locale.ROOT));
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    Rows.quote(text) + " is not a bound: write a capacity such as 200, or a weight such as 16MB");
        }
        BigInteger number = new BigInteger(matcher.group(1));
        String unit = matcher.group(2);
        try {
            return unit == null
                    ? new Bound(number.intValueExact(), Bounds.NONE)
                    : new Bound(
                            Integer.MAX_VALUE,
                            number.shiftLeft(10 * UNITS.indexOf(unit)).longValueExact());
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(Rows.quote(text) + " is too large for a bound", e);
        }
    }
}

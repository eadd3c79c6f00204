package dev.lru.contract;

import dev.lru.contract.Replay.Bound;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command line of {@link Replay}. */
final class ReplayCommand {

    private static final String USAGE = """
            Usage: java -cp JAR dev.lru.contract.Replay FILE BOUND...
              FILE   an operation list, or a list of keys, one a line; either may be gzipped
              BOUND  a capacity such as 200, or a weight such as 500B, 64KB, 16MB or 1GB
            """;
    private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB");
    private static final Pattern BOUND = Pattern.compile("([0-9]+) ?(" + String.join("|", UNITS) + ")?");

    private ReplayCommand() {}

    /** Returns the exit status. */
    static int run(List<String> args, PrintStream out, PrintStream err) {
        if (args.contains("--help") || args.contains("-h")) {
            out.print(USAGE);
            return 0;
        }
        if (args.size() < 2) {
            err.print(USAGE);
            return 2;
        }
        try {
            List<String> bounds = args.subList(1, args.size());
            print(
                    bounds,
                    Replay.run(
                            file(args.get(0)),
                            bounds.stream().map(ReplayCommand::bound).toList()),
                    out);
            return 0;
        } catch (IOException | IllegalArgumentException e) {
            err.println(e.getMessage());
            return 1;
        }
    }

    private static void print(List<String> bounds, List<ReplayResult> results, PrintStream out) {
        out.printf("%12s %12s %12s %9s%n", "bound", "requests", "hits", "hit rate");
        for (int i = 0; i < bounds.size(); i++) {
            ReplayResult result = results.get(i);
            out.printf(
                    Locale.ROOT,
                    "%12s %12d %12d %8.2f%%%n",
                    bounds.get(i),
                    result.requests(),
                    result.hits(),
                    100 * result.hitRate());
        }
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
                    ? new Bound(number.intValueExact(), Settings.NONE)
                    : new Bound(
                            Integer.MAX_VALUE,
                            number.shiftLeft(10 * UNITS.indexOf(unit)).longValueExact());
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(Rows.quote(text) + " is too large for a bound", e);
        }
    }
}

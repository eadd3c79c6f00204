package dev.lru.contract;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as an operation list spells them: a whole number and a unit, such as {@code 250ms}. */
final class Durations {

    private static final List<String> SUFFIXES = List.of("ns", "us", "ms", "s", "m", "h", "d");
    private static final List<Long> NANOS =
            List.of(1L, 1_000L, 1_000_000L, 1_000_000_000L, 60_000_000_000L, 3_600_000_000_000L, 86_400_000_000_000L);
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,19})(" + String.join("|", SUFFIXES) + ")");

    private Durations() {}

    static String format(long nanos) {
        int unit = SUFFIXES.size() - 1;
        while (nanos % NANOS.get(unit) != 0) {
            unit--;
        }
        return nanos / NANOS.get(unit) + SUFFIXES.get(unit);
    }

    static long parse(String text) {
        Matcher matcher = DURATION.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    Rows.quote(text) + " is not a duration: write a whole number and one of " + SUFFIXES);
        }
        try {
            return Math.multiplyExact(Long.parseLong(matcher.group(1)), NANOS.get(SUFFIXES.indexOf(matcher.group(2))));
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(Rows.quote(text) + " is longer than the limit of 292 years", e);
        }
    }
}

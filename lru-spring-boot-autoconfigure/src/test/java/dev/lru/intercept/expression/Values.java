package dev.lru.intercept.expression;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Makes the values of two evaluations comparable, although each has built its own arrays. */
final class Values {

    private static final Pattern IDENTITY = Pattern.compile("@\\p{XDigit}+");

    private Values() {}

    static String comparable(Object value) {
        String text = value instanceof List<?> list
                ? list.stream().map(Values::comparable).toList().toString()
                : Arrays.deepToString(new Object[] {value});
        return value == null
                ? "null"
                : value.getClass().getName() + " " + IDENTITY.matcher(text).replaceAll("@");
    }
}

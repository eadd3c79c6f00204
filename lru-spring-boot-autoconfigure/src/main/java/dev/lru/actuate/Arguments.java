package dev.lru.actuate;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * Reads the arguments of operations. They arrive as text, because Boot's own conversion fails without naming the
 * argument. A blank one counts as absent: JMX consoles cannot send null.
 */
final class Arguments {

    private Arguments() {}

    static Optional<Integer> wholeNumber(String name, @Nullable String text, int most) {
        return given(text).map(digits -> {
            if (!digits.matches("\\d{1,10}") || Long.parseLong(digits) > most) {
                throw refuse(name, "a whole number from 0 to " + most, digits);
            }
            return Integer.valueOf(digits);
        });
    }

    static Optional<Long> bytes(String name, @Nullable String text) {
        return given(text).map(size -> {
            if (!size.matches("(?i)\\d{1,18} ?B?|\\d{1,9} ?[KMG]B|\\d{1,6} ?TB")) {
                throw refuse(name, "a whole number of bytes, or a size such as 16MB", size);
            }
            return DataSize.parse(size.toUpperCase(Locale.ROOT)).toBytes();
        });
    }

    static boolean flag(String name, @Nullable String text) {
        String word = given(text).orElse("false");
        if (!word.matches("(?i)true|false")) {
            throw refuse(name, "true or false", word);
        }
        return Boolean.parseBoolean(word);
    }

    private static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(text).filter(StringUtils::hasText).map(String::strip);
    }

    private static RefusedRequestException refuse(String name, String expected, String actual) {
        return RefusedRequestException.badRequest(name + " must be " + expected + ", but was '" + actual + "'");
    }
}

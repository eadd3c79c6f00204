package dev.lru.intercept;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/** A {@code @CacheLifetime} that is written out, and so is no expression. */
public final class FixedLifetime {

    private FixedLifetime() {}

    /** The duration that the text spells with its unit, or null. Boot would take a bare number for milliseconds. */
    public static @Nullable Duration parse(String text) {
        String compact = text.strip().replaceFirst("(?<=\\d) +(?=\\p{Alpha})", "");
        try {
            Duration duration = compact.matches("[-+]?\\d+") ? null : DurationStyle.detectAndParse(compact);
            return duration == null || duration.isNegative() ? null : duration;
        } catch (IllegalArgumentException noDuration) {
            return null;
        }
    }
}

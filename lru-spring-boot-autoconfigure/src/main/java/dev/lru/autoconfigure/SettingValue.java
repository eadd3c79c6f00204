package dev.lru.autoconfigure;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.unit.DataSize;

/**
 * A value as the user wrote it.
 *
 * @param name the name under which it was written
 * @param text the value, with placeholders resolved and no white space around it
 * @param origin where it was written
 */
record SettingValue(String name, String text, @Nullable String origin) {

    int asCapacity() {
        int capacity;
        try {
            capacity = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw rejected(
                    "is not a whole number up to " + Integer.MAX_VALUE,
                    "Write a number of entries in plain digits, such as 10000. For bytes, use max-weight.");
        }
        if (capacity < 0) {
            throw rejected("is negative", "Capacity counts entries: write 0 or more, or remove the setting.");
        }
        return capacity;
    }

    DataSize asBytes() {
        String fix = "Write a whole number of B, KB, MB, GB or TB, such as 16MB.";
        DataSize size;
        try {
            size = DataSize.parse(text.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw rejected("is not a size", fix);
        }
        if (size.isNegative()) {
            throw rejected("is negative", fix);
        }
        return size;
    }

    Duration asDuration() {
        if (text.matches("\\+?\\d+")) {
            throw rejected("has no unit", "Add one: " + text + "s for seconds, or ms, m, h or d.");
        }
        String fix = "Write a whole number and one unit (ms, s, m, h or d), such as 90s, or ISO-8601, such as PT1H30M.";
        Duration duration;
        try {
            duration = DurationStyle.detectAndParse(text.replaceFirst("(?<=\\d) +(?=\\p{Alpha})", ""));
        } catch (IllegalArgumentException e) {
            throw rejected("is not a duration", fix);
        }
        if (duration.isNegative()) {
            throw rejected("is negative", "Write a positive duration, such as 90s, or remove the setting.");
        }
        return duration;
    }

    Duration asPositiveDuration() {
        Duration duration = asDuration();
        if (duration.isZero()) {
            throw rejected("is zero", "Write a positive duration, such as 5s.");
        }
        return duration;
    }

    boolean asFlag() {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes", "1" -> true;
            case "false", "off", "no", "0" -> false;
            default -> throw rejected("is neither true nor false", "Write true or false.");
        };
    }

    LruSettingsException rejected(String fault, String fix) {
        return new LruSettingsException(this + " " + fault + ".", fix);
    }

    /** Leaves the value out, for a setting that is not ours and so may hold a secret. */
    String nameAndOrigin() {
        return name + where();
    }

    @Override
    public String toString() {
        return name + "=" + text + where();
    }

    private String where() {
        return origin == null ? "" : " (" + origin + ")";
    }
}

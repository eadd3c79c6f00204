package dev.lru.autoconfigure;

import dev.lru.codec.Secret;
import dev.lru.intercept.FixedLifetime;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DataSizeUnit;
import org.springframework.boot.origin.Origin;
import org.springframework.util.unit.DataSize;

/**
 * A value as the user wrote it.
 *
 * @param name the name under which it was written
 * @param text the value, with placeholders resolved and no white space around it
 * @param origin where it was written
 */
record SettingValue(String name, String text, @Nullable Origin origin) {

    private static final String UNRESOLVED = "has a placeholder that cannot be resolved";
    private static final Pattern PERCENTAGE = Pattern.compile("(\\d+|\\d*\\.\\d+)\\h*%");
    private static final Pattern OFF = Pattern.compile("(?i)none|false|off|no|0*\\.?0+\\h*%?");

    /** An origin that is only words. */
    record Place(String words) implements Origin {
        @Override
        public String toString() {
            return words;
        }
    }

    /** Returns the value as Boot's converters read it, or stops start-up. */
    Object checkedFor(SettingName setting) {
        Class<?> type = setting.parameter().getType();
        if (type == Secret.class) {
            return asSecret();
        } else if (text.contains("${")) {
            throw rejected(UNRESOLVED, "Define it, or give it a default: ${NAME:value}.");
        } else if (type == Integer.class) {
            return String.valueOf(
                    asCount("Write a number of entries in plain digits, such as 10000. For bytes, use max-weight."));
        } else if (type == DataSize.class) {
            return asBytes("").toString();
        } else if (type == Duration.class) {
            if (asDuration().isZero() && !setting.isOfACache()) {
                throw rejected(
                        "is zero",
                        "Write a positive duration, such as "
                                + setting.parameter()
                                        .getAnnotation(DefaultValue.class)
                                        .value()[0] + ".");
            }
            return asDuration().toString();
        } else if (type == Boolean.class || type == boolean.class) {
            return String.valueOf(asFlag());
        } else if (type == Percentage.class) {
            return asPercentage();
        } else if (type == ShareOrAmount.class) {
            return asShareOrAmount(setting.parameter().isAnnotationPresent(DataSizeUnit.class));
        }
        return text;
    }

    long asPartOfHeap(long heap) {
        ShareOrAmount memory = ShareOrAmount.valueOf(asShareOrAmount(true));
        long bytes = memory.share() != null
                ? (long) (memory.share() * (double) heap)
                : Objects.requireNonNull(memory.amount());
        if (bytes > heap) {
            throw rejected(
                    "is more than the whole heap of " + DataSize.ofBytes(heap).toMegabytes() + " MB",
                    "Write less, or a share of the heap, such as 30%, or raise -Xmx.");
        }
        return bytes;
    }

    private int asCount(String fix) {
        int count;
        try {
            count = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw rejected("is not a whole number up to " + Integer.MAX_VALUE, fix);
        }
        if (count < 0) {
            throw rejected("is negative", "It counts entries: write 0 or more, or remove the setting.");
        }
        return count;
    }

    private String asShareOrAmount(boolean ofBytes) {
        if (!text.endsWith("%")) {
            return String.valueOf(
                    ofBytes
                            ? asBytes(", or a share of the heap, such as 30%").toBytes()
                            : asCount("Write a share, such as 10%, or a number of entries."));
        }
        return asPercentage();
    }

    private String asPercentage() {
        if (isOff()) {
            return "0%";
        } else if (text.matches("[\\d.]+")) {
            throw rejected("has no percent sign", "Write the share with one: 1% is one in a hundred, and 100% is all.");
        }
        Matcher percent = PERCENTAGE.matcher(text);
        if (!percent.matches() || Double.parseDouble(percent.group(1)) > 100) {
            throw rejected("is not a share", "Write 0% to 100%, with a point before any decimals, such as 12.5%.");
        }
        return percent.group(1) + "%";
    }

    private Secret asSecret() {
        try {
            return Secret.parse(text);
        } catch (IllegalArgumentException bad) {
            String fault = text.contains("${") ? UNRESOLVED : bad.getMessage();
            throw new LruSettingsException(nameAndOrigin() + " " + fault + ".", Secret.ADVICE);
        }
    }

    /** Whether the value is a false switch, a share of nothing, or {@code none}. */
    boolean isOff() {
        return OFF.matcher(text).matches();
    }

    private DataSize asBytes(String orElse) {
        String fix = "Write a whole number of B, KB, MB, GB or TB, such as 16MB" + orElse + ".";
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
        Duration duration = FixedLifetime.parse(text);
        if (duration != null) {
            return duration;
        } else if (text.matches("\\+?\\d+")) {
            throw rejected("has no unit", "Add one: " + text + "s for seconds, or ms, m, h or d.");
        } else if (text.startsWith("-")) {
            throw rejected("is negative", "Write a positive duration, such as 90s, or remove the setting.");
        }
        throw rejected(
                "is not a duration",
                "Write a whole number and one unit (ms, s, m, h or d), such as 90s, or ISO-8601, such as PT1H30M.");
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

    /** Leaves the value out, for a setting that may hold a secret. */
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

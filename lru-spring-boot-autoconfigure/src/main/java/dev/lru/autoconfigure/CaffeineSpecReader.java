package dev.lru.autoconfigure;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a Caffeine specification, such as {@code maximumSize=500,expireAfterAccess=10m}, as default settings. */
final class CaffeineSpecReader {

    private static final BigInteger LARGEST_CAPACITY = BigInteger.valueOf(Integer.MAX_VALUE);

    // Statistics are always on, and the table grows as it fills.
    private static final Pattern HARMLESS =
            Pattern.compile("recordStats(\\s*=\\s*true)?[\\s=]*|initialCapacity\\s*=\\s*[-+]?[\\d_]+[\\s=]*");

    private CaffeineSpecReader() {}

    static Map<String, SettingValue> read(String spec, String source) {
        Map<String, SettingValue> settings = new HashMap<>();
        for (String untrimmed : spec.split(",", -1)) {
            String option = untrimmed.strip();
            if (!option.isEmpty() && !HARMLESS.matcher(option).matches()) {
                add(settings, option, source);
            }
        }
        return settings;
    }

    private static void add(Map<String, SettingValue> settings, String option, String source) {
        String[] parts = option.split("=", 2);
        // Caffeine allows underscores between digits.
        String text = parts.length == 1 ? "" : parts[1].strip().replaceAll("(?<=\\d)_+(?=\\d)|=+$", "");
        SettingValue value = new SettingValue(parts[0].strip(), text.strip(), new SettingValue.Place("in " + source));
        switch (value.name()) {
            case "maximumSize" -> put(settings, "capacity", asCapacity(value));
            case "expireAfterWrite" -> put(settings, "expire-after-write", value);
            case "expireAfterAccess" -> put(settings, "expire-after-access", value);
            case "refreshAfterWrite" -> put(settings, "refresh-after-write", value);
            default ->
                throw new LruSettingsException(
                        "'" + option + "' in " + source + " cannot be honoured.", replacementFor(value.name()));
        }
    }

    private static void put(Map<String, SettingValue> settings, String key, SettingValue value) {
        value.checkedFor(new SettingName(null, key));
        if (settings.put(key, value) != null) {
            throw value.rejected("is given twice", "Keep one.");
        }
    }

    /** Caffeine takes a long. */
    private static SettingValue asCapacity(SettingValue size) {
        if (!size.text().matches("\\+?\\d+")) {
            return size;
        }
        BigInteger entries = new BigInteger(size.text());
        return new SettingValue(size.name(), entries.min(LARGEST_CAPACITY).toString(), size.origin());
    }

    private static String replacementFor(String option) {
        return switch (option) {
            case "maximumWeight" ->
                "Remove it, and write lru.defaults.max-weight in bytes, such as 16MB. For other units, also set a"
                        + " weigher in an LruCacheCustomizer bean.";
            case "softValues", "weakValues" ->
                "Entries are held strongly. Remove it, and bound memory with lru.defaults.max-weight, such as 16MB.";
            case "weakKeys" ->
                "Keys are held strongly and compared with equals. Remove it, and release unused entries with"
                        + " lru.defaults.expire-after-access, such as 10m.";
            default ->
                "Use maximumSize, expireAfterWrite, expireAfterAccess or refreshAfterWrite, separated by commas, or"
                        + " move the setting to lru.defaults.";
        };
    }
}

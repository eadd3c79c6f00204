package dev.lru.autoconfigure;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a name under {@code lru} means.
 *
 * @param cache the cache's name as written, brackets included, for a setting under {@code lru.caches}
 */
record SettingName(Setting setting, @Nullable String cache) {

    /**
     * One way to read a path: this group, perhaps a cache, and then the spelling of one of these settings.
     *
     * @param group the first word that this reading needs, or empty
     */
    record Reading(
            String group, String writtenGroup, @Nullable String cache, String spelling, List<Setting> settings) {}

    static List<String> fixedNames() {
        return Stream.of(Setting.values())
                .map(setting -> new SettingName(setting, null).toString())
                .toList();
    }

    /** Understands what follows {@code lru.}, in any of Boot's relaxed spellings. */
    static @Nullable SettingName parse(String path) {
        for (Reading reading : readings(path)) {
            if (uniform(reading.writtenGroup()).equals(reading.group())) {
                for (Setting setting : reading.settings()) {
                    if (spells(reading.spelling(), setting)) {
                        return new SettingName(setting, reading.cache());
                    }
                }
            }
        }
        return null;
    }

    static boolean spells(String spelling, Setting setting) {
        return uniform(spelling).equals(uniform(setting.key()));
    }

    static List<Reading> readings(String path) {
        List<Reading> readings = new ArrayList<>();
        readings.add(new Reading("", "", null, path, Setting.OF_THE_STARTER));
        String group = path.split("[.\\[]", -1)[0];
        String rest = path.substring(group.length()).replaceFirst("^\\.", "");
        readings.add(new Reading("defaults", group, null, rest, Setting.OF_A_CACHE));
        // Both a cache's name and a variable's setting may hold dots, so any dot may be the one between them.
        int firstDot = Math.max(1, rest.lastIndexOf(']'));
        for (int dot = rest.lastIndexOf('.'); dot >= firstDot; dot = rest.lastIndexOf('.', dot - 1)) {
            readings.add(
                    new Reading("caches", group, rest.substring(0, dot), rest.substring(dot + 1), Setting.OF_A_CACHE));
        }
        return readings;
    }

    /** The form in which relaxed spellings are equal: letters and digits, in lower case. */
    static String uniform(String name) {
        StringBuilder uniform = new StringBuilder();
        for (char letter : name.toLowerCase(Locale.ROOT).toCharArray()) {
            if (Character.isLetterOrDigit(letter) || Character.isSurrogate(letter)) {
                uniform.append(letter);
            }
        }
        return uniform.toString();
    }

    @Override
    public String toString() {
        if (cache != null) {
            return "lru.caches" + (cache.startsWith("[") ? "" : ".") + cache + "." + setting.key();
        }
        return (Setting.OF_A_CACHE.contains(setting) ? "lru.defaults." : "lru.") + setting.key();
    }
}

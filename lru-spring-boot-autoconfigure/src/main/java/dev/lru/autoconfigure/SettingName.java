package dev.lru.autoconfigure;

import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/**
 * What a name under {@code lru} means.
 *
 * @param cache the cache's name as written, brackets included, for a setting under {@code lru.caches}
 * @param key such as {@code capacity} or {@code redis.enabled}
 */
record SettingName(@Nullable String cache, String key) {

    private static final Pattern NEITHER_LETTER_NOR_DIGIT = Pattern.compile("[^\\p{L}\\p{Nd}]+");

    static final Map<String, Parameter> OF_A_CACHE = settingsOf(CacheSettings.class, "");
    static final Map<String, Parameter> OF_THE_STARTER = settingsOf(LruProperties.class, "");

    /** The full names of all settings but those under {@code lru.caches}. */
    static final List<String> WITHOUT_CACHE =
            candidates("").stream().map(SettingName::toString).toList();

    /** Understands what follows {@code lru.}, in any of Boot's relaxed spellings. */
    static @Nullable SettingName parse(String path) {
        String written = uniform(path);
        for (SettingName name : candidates(path)) {
            String meant = uniform(name.path());
            if (written.equals(meant) || (name.isList() && written.matches(meant + "\\d+"))) {
                return name;
            }
        }
        return null;
    }

    /** Every setting outside {@code lru.caches}, and every setting of each cache that the path may name. */
    static List<SettingName> candidates(String path) {
        List<SettingName> names = new ArrayList<>();
        OF_THE_STARTER.keySet().forEach(key -> names.add(new SettingName(null, key)));
        OF_A_CACHE.keySet().forEach(key -> names.add(new SettingName(null, key)));
        String rest = path.replaceFirst("^[^.\\[]*\\.?", "");
        // Both a cache's name and a variable's setting may hold dots, so any dot may be the one between them.
        int firstDot = Math.max(1, rest.lastIndexOf(']'));
        for (int dot = rest.lastIndexOf('.'); dot >= firstDot; dot = rest.lastIndexOf('.', dot - 1)) {
            String cache = rest.substring(0, dot);
            OF_A_CACHE.keySet().forEach(key -> names.add(new SettingName(cache, key)));
        }
        return names;
    }

    /** The form in which relaxed spellings are equal: letters and digits, in lower case. */
    static String uniform(String name) {
        return NEITHER_LETTER_NOR_DIGIT.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    boolean isOfACache() {
        return OF_A_CACHE.containsKey(key);
    }

    boolean isList() {
        return parameter().getType() == List.class;
    }

    /** Where the setting is declared. */
    Parameter parameter() {
        return Objects.requireNonNull((isOfACache() ? OF_A_CACHE : OF_THE_STARTER).get(key), key);
    }

    String path() {
        if (cache != null) {
            return "caches" + (cache.startsWith("[") ? "" : ".") + cache + "." + key;
        }
        return (isOfACache() ? "defaults." : "") + key;
    }

    @Override
    public String toString() {
        return "lru." + path();
    }

    private static Map<String, Parameter> settingsOf(Class<?> record, String prefix) {
        Map<String, Parameter> settings = new LinkedHashMap<>();
        for (Parameter parameter : record.getDeclaredConstructors()[0].getParameters()) {
            String key = prefix + DataObjectPropertyName.toDashedForm(parameter.getName());
            Class<?> type = parameter.getType();
            if (type.getEnclosingClass() == record) {
                settings.putAll(settingsOf(type, key + "."));
            } else if (type != CacheSettings.class && type != Map.class) {
                settings.put(key, parameter);
            }
        }
        return settings;
    }
}

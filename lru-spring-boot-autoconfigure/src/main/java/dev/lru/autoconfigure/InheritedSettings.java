package dev.lru.autoconfigure;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a former provider was told, by key. Any {@code lru} setting outranks it. */
record InheritedSettings(Map<String, SettingValue> defaults, Map<String, Map<String, SettingValue>> caches) {

    static final InheritedSettings NONE = new InheritedSettings(Map.of(), Map.of());

    Map<String, SettingValue> of(@Nullable String cache) {
        Map<String, SettingValue> values = new HashMap<>(defaults);
        if (cache != null) {
            values.putAll(caches.getOrDefault(cache, Map.of()));
        }
        return values;
    }
}

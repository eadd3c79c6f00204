package dev.lru.autoconfigure;

import dev.lru.switching.FormerProvider;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a former provider was told, by key. Any {@code lru} setting outranks it. */
final class InheritedSettings implements FormerProvider.Heir {

    private final Map<String, SettingValue> defaults = new HashMap<>();
    private final Map<String, Map<String, SettingValue>> caches = new HashMap<>();

    @Override
    public void inherit(@Nullable String cache, String key, String text, String source) {
        (cache == null ? defaults : caches.computeIfAbsent(cache, name -> new HashMap<>()))
                .put(key, new SettingValue(key, text, new SettingValue.Place("from " + source)));
    }

    @Override
    public void inheritCaffeineSpec(String spec, String source) {
        defaults.putAll(CaffeineSpecReader.read(spec, source));
    }

    Set<String> cacheNames() {
        return caches.keySet();
    }

    Map<String, SettingValue> of(@Nullable String cache) {
        Map<String, SettingValue> values = new HashMap<>(defaults);
        values.putAll(caches.getOrDefault(cache, Map.of()));
        return values;
    }
}

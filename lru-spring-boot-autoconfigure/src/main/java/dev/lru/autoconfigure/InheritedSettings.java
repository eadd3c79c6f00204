package dev.lru.autoconfigure;

import dev.lru.switching.FormerProvider;
import dev.lru.switching.FormerSetting;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a former provider was told, by key. Any {@code lru} setting outranks it. */
record InheritedSettings(Map<String, SettingValue> defaults, Map<String, Map<String, SettingValue>> caches) {

    static final InheritedSettings NONE = new InheritedSettings(Map.of(), Map.of());

    static InheritedSettings from(FormerProvider former) {
        InheritedSettings inherited = new InheritedSettings(valuesOf(former.defaults()), new HashMap<>());
        former.caffeineSpec().ifPresent(spec -> inherited.defaults.putAll(CaffeineSpecReader.read(valueOf(spec))));
        former.readCustomizers((cache, settings) -> {
            if (cache == null) {
                inherited.defaults.putAll(valuesOf(settings));
            } else {
                inherited.caches.put(cache, valuesOf(settings));
            }
        });
        return inherited;
    }

    Map<String, SettingValue> of(@Nullable String cache) {
        Map<String, SettingValue> values = new HashMap<>(defaults);
        if (cache != null) {
            values.putAll(caches.getOrDefault(cache, Map.of()));
        }
        return values;
    }

    private static Map<String, SettingValue> valuesOf(Map<String, FormerSetting> settings) {
        Map<String, SettingValue> values = new HashMap<>();
        settings.forEach((key, setting) -> values.put(key, valueOf(setting)));
        return values;
    }

    private static SettingValue valueOf(FormerSetting setting) {
        String bean = setting.bean();
        return new SettingValue(
                setting.name(),
                setting.text(),
                bean == null ? null : new SettingValue.Place("in the bean '" + bean + "'"));
    }
}

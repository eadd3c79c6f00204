package dev.lru.autoconfigure;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** The settings under {@code lru}. Reading them stops start-up at a misspelt name or a bad value. */
public final class LruProperties {

    private final Map<Setting, SettingValue> unnamed = new EnumMap<>(Setting.class);
    private final NamedCacheSettings named = new NamedCacheSettings();
    private final Redis redis;

    LruProperties(ConfigurableEnvironment environment) {
        for (WrittenSetting written : WrittenSetting.allIn(environment)) {
            SettingName name = SettingName.parse(written.path());
            if (name != null) {
                add(name, written, environment);
            } else if (!written.value().text().isEmpty()) {
                // An empty value is how YAML shows a heading with nothing under it.
                Misspelling misspelling = new Misspelling(written);
                if (misspelling.isMeantForUs()) {
                    throw misspelling.report();
                }
            }
        }
        redis = new Redis(unnamed);
    }

    /** Reads one switch alone, for a condition. An empty value counts as not set. */
    static boolean isOn(Setting flag, boolean byDefault, ConfigurableEnvironment environment) {
        return WrittenSetting.allIn(environment).stream()
                .filter(written -> SettingName.spells(written.path(), flag))
                .map(written -> written.resolvedIn(environment))
                .filter(value -> !value.text().isEmpty())
                .findFirst()
                .map(SettingValue::asFlag)
                .orElse(byDefault);
    }

    /** The settings under {@code lru.redis}. */
    public Redis getRedis() {
        return redis;
    }

    /** The names under {@code lru.caches} whose settings reach none of these caches. */
    public List<String> unusedCacheNames(Collection<String> used) {
        return named.namesReachingNoneOf(used);
    }

    List<String> cacheNames() {
        return named.names();
    }

    /** A cache's own settings, over the defaults, over those inherited from another provider's configuration. */
    Map<Setting, SettingValue> of(@Nullable String cache, Map<Setting, SettingValue> inherited) {
        Map<Setting, SettingValue> values = new EnumMap<>(Setting.class);
        values.putAll(inherited);
        values.putAll(unnamed);
        if (cache != null) {
            values.putAll(named.of(cache));
        }
        values.keySet().retainAll(Setting.OF_A_CACHE);
        values.entrySet().removeIf(entry -> entry.getKey().isSwitchedOffBy(entry.getValue()));
        return values;
    }

    private void add(SettingName name, WrittenSetting written, ConfigurableEnvironment environment) {
        Setting setting = name.setting();
        if (name.cache() == null ? unnamed.containsKey(setting) : named.has(name.cache(), setting)) {
            // Overridden, so its placeholders need not resolve.
            return;
        }
        SettingValue value = written.resolvedIn(environment);
        if (value.text().isEmpty()) {
            return;
        }
        if (name.cache() == null) {
            unnamed.put(setting, value);
        } else {
            named.add(name.cache(), setting, value, written);
        }
        if (!setting.isSwitchedOffBy(value)) {
            setting.read(value);
        }
    }

    /** The settings under {@code lru.redis}. */
    public static final class Redis {

        private final boolean enabled;
        private final Duration maxStaleness;
        private final @Nullable String channel;

        private Redis(Map<Setting, SettingValue> values) {
            SettingValue flag = values.get(Setting.REDIS_ENABLED);
            SettingValue staleness = values.get(Setting.REDIS_MAX_STALENESS);
            SettingValue name = values.get(Setting.REDIS_CHANNEL);
            enabled = flag != null && flag.asFlag();
            maxStaleness = staleness == null ? Duration.ofSeconds(5) : staleness.asPositiveDuration();
            channel = name == null ? null : name.text();
        }

        /** Whether an evict on one instance reaches the others. */
        public boolean isEnabled() {
            return enabled;
        }

        /** Longest that an instance may serve a value which another has evicted. */
        public Duration getMaxStaleness() {
            return maxStaleness;
        }

        /** The channel's name, or null for the one named after the application. */
        public @Nullable String getChannel() {
            return channel;
        }
    }
}

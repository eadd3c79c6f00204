package dev.lru.autoconfigure;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.OriginTrackedValue;

/**
 * Has Boot bind {@link LruProperties} from the checked {@link WrittenSettings}. From the environment itself, Boot would
 * drop cache names with dots, strip their colons, and take a bare number for milliseconds.
 */
final class SettingsBinder implements ConfigurationPropertiesBindHandlerAdvisor {

    private final Supplier<WrittenSettings> settings;

    /** Takes a supplier, since Boot makes this bean for the first properties of any kind, before all sources exist. */
    SettingsBinder(Supplier<WrittenSettings> settings) {
        this.settings = settings;
    }

    @Override
    public BindHandler apply(BindHandler boots) {
        return new AbstractBindHandler(boots) {
            @Override
            public <T> @Nullable Bindable<T> onStart(
                    ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
                return isOurs(target) ? null : super.onStart(name, target, context);
            }

            @Override
            public Object onCreate(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object created) {
                return isOurs(target) ? bind(settings.get(), boots) : boots.onCreate(name, target, context, created);
            }
        };
    }

    /** Boot's handler notes where each value came from, for Actuator. */
    static LruProperties bind(WrittenSettings settings, BindHandler handler) {
        Map<String, Object> source = new LinkedHashMap<>();
        settings.ofTheStarter().forEach(line -> put(source, line.name(), line.index(), line.value()));
        settings.of(null, Map.of()).forEach((key, value) -> put(source, new SettingName(null, key), "", value));
        for (List<String> alike : settings.cacheNames().stream()
                .collect(groupingBy(SettingName::uniform))
                .values()) {
            for (String cache : alike) {
                // Boot keeps similar names apart only in brackets, but Actuator finds an origin only without them.
                String shown = cache.replace('[', '(').replace(']', ')');
                String name = alike.size() == 1 && shown.matches("\\p{Alnum}[\\w-]*") ? shown : "[" + shown + "]";
                settings.of(cache, Map.of())
                        .forEach((key, value) -> put(source, new SettingName(name, key), "", value));
            }
        }
        return binder(source).bindOrCreate("lru", Bindable.of(LruProperties.class), handler);
    }

    /** Binds the values of one cache, given by key. */
    static CacheSettings bind(Map<String, SettingValue> values) {
        Map<String, Object> source = new HashMap<>();
        values.forEach((key, value) -> put(source, new SettingName(null, key), "", value));
        return binder(source).bindOrCreate("lru.defaults", CacheSettings.class);
    }

    private static void put(Map<String, Object> source, SettingName name, String index, SettingValue value) {
        source.putIfAbsent(name + index, OriginTrackedValue.of(value.checkedFor(name), value.origin()));
    }

    private static Binder binder(Map<String, Object> source) {
        return new Binder(ConfigurationPropertySources.from(new OriginTrackedMapPropertySource("lru", source, true)));
    }

    private static boolean isOurs(Bindable<?> target) {
        return target.getType().resolve() == LruProperties.class;
    }
}

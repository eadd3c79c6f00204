package dev.lru.autoconfigure;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * One line under {@code lru} in one property source, with its name as it was written.
 *
 * @param path what follows {@code lru.}
 * @param isVariable whether it is an environment variable, which keeps neither case nor punctuation
 */
record WrittenSetting(String path, SettingValue value, String source, boolean isVariable) {

    // An editor's byte order mark sticks to a file's first name, as three letters where Boot reads Latin-1.
    private static final Pattern PREFIX = Pattern.compile("(?i)^(\uFEFF|\u00EF\u00BB\u00BF)?lru\\.");
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("lru");

    /** All that have a value, those that take precedence first. */
    static List<WrittenSetting> allIn(Environment environment) {
        return ((ConfigurableEnvironment) environment)
                .getPropertySources().stream()
                        .filter(source -> !ConfigurationPropertySources.isAttachedConfigurationPropertySource(source))
                        .flatMap(source -> allIn(source, environment))
                        .filter(written -> !written.value().text().isEmpty())
                        .toList();
    }

    /** A property's name as an environment variable. */
    static String variable(String name) {
        return name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
    }

    private static Stream<WrittenSetting> allIn(PropertySource<?> source, Environment environment) {
        if (source instanceof CompositePropertySource composite) {
            return composite.getPropertySources().stream().flatMap(part -> allIn(part, environment));
        } else if (source instanceof SystemEnvironmentPropertySource variables) {
            return variablesIn(variables, environment);
        }
        Stream<String> names = source instanceof EnumerablePropertySource<?> listed
                ? Stream.of(listed.getPropertyNames())
                : SettingName.candidates("").stream().map(SettingName::toString);
        return names.filter(name -> PREFIX.matcher(name).lookingAt()).map(name -> {
            String path = PREFIX.matcher(name).replaceFirst("");
            String text = text(source.getProperty(name), environment);
            Origin origin = PropertySourceOrigin.get(source, name);
            return new WrittenSetting(path, new SettingValue("lru." + path, text, origin), source.getName(), false);
        });
    }

    /** Boot maps the names, as it knows the application's environment prefix. */
    private static Stream<WrittenSetting> variablesIn(SystemEnvironmentPropertySource source, Environment environment) {
        if (Stream.of(source.getPropertyNames())
                        .noneMatch(name -> name.toLowerCase(Locale.ROOT).contains("lru"))
                || !(ConfigurationPropertySources.from(List.of(source))
                                .iterator()
                                .next()
                        instanceof IterableConfigurationPropertySource mapped)) {
            return Stream.empty();
        }
        return mapped.stream()
                .filter(ROOT::isAncestorOf)
                .map(mapped::getConfigurationProperty)
                .filter(Objects::nonNull)
                .map(property -> {
                    // A number in the name comes back as an index.
                    String name =
                            property.getName().toString().replace('[', '.').replace("]", "");
                    String text = text(property.getValue(), environment);
                    SettingValue value =
                            new SettingValue(variable(name), text, new SettingValue.Place("environment variable"));
                    return new WrittenSetting(PREFIX.matcher(name).replaceFirst(""), value, source.getName(), true);
                });
    }

    private static String text(@Nullable Object value, Environment environment) {
        // A heading with nothing under it is an empty text in YAML, and an empty map or list in JSON.
        if (value == null || value.equals(Map.of()) || (value instanceof Collection<?> list && list.isEmpty())) {
            return "";
        }
        try {
            return environment.resolveRequiredPlaceholders(value.toString()).strip();
        } catch (IllegalArgumentException unresolved) {
            // That matters only if no other line overrides this one.
            return value.toString();
        }
    }
}

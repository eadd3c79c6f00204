package dev.lru.autoconfigure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * One line under {@code lru} in one property source, not yet understood. Boot's binder cannot serve here: it drops
 * cache names with dots, strips their colons, and lets no environment variable override a name in mixed case.
 *
 * @param path what follows {@code lru.}
 * @param isVariable whether it is an environment variable, which keeps neither case nor punctuation
 */
record WrittenSetting(String path, SettingValue value, PropertySource<?> source, boolean isVariable) {

    // An editor's byte order mark sticks to a file's first name, as three letters where Boot reads Latin-1.
    private static final Pattern PREFIX = Pattern.compile("(?i)^(\uFEFF|\u00EF\u00BB\u00BF)?lru\\.");
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("lru");

    /** All such lines, those that take precedence first. Placeholders are still unresolved. */
    static List<WrittenSetting> allIn(ConfigurableEnvironment environment) {
        List<WrittenSetting> found = new ArrayList<>();
        environment.getPropertySources().forEach(source -> collect(source, found));
        return found;
    }

    /** The value with its placeholders resolved. */
    SettingValue resolvedIn(ConfigurableEnvironment environment) {
        try {
            String text = environment.resolveRequiredPlaceholders(value.text()).strip();
            return new SettingValue(value.name(), text, value.origin());
        } catch (IllegalArgumentException unresolved) {
            throw value.rejected(
                    "has a placeholder that cannot be resolved", "Define it, or give it a default: ${NAME:value}.");
        }
    }

    private static void collect(PropertySource<?> source, List<WrittenSetting> found) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(part -> collect(part, found));
        } else if (source instanceof SystemEnvironmentPropertySource variables) {
            collectVariables(variables, found);
        } else if (source instanceof EnumerablePropertySource<?> listed) {
            collectProperties(source, Arrays.asList(listed.getPropertyNames()), found);
        } else if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
            collectProperties(source, SettingName.fixedNames(), found);
        }
    }

    private static void collectProperties(PropertySource<?> source, List<String> names, List<WrittenSetting> found) {
        for (String name : names) {
            if (PREFIX.matcher(name).lookingAt()) {
                String path = PREFIX.matcher(name).replaceFirst("");
                Origin origin = OriginLookup.getOrigin(source, name);
                String where = origin == null ? source.getName() : origin.toString();
                found.add(new WrittenSetting(
                        path, new SettingValue("lru." + path, text(source.getProperty(name)), where), source, false));
            }
        }
    }

    /** Boot maps the names, as it knows the application's environment prefix. */
    private static void collectVariables(SystemEnvironmentPropertySource source, List<WrittenSetting> found) {
        if (Arrays.stream(source.getPropertyNames())
                .noneMatch(name -> name.toLowerCase(Locale.ROOT).contains("lru"))) {
            return;
        }
        if (ConfigurationPropertySources.from(List.of(source)).iterator().next()
                instanceof IterableConfigurationPropertySource mapped) {
            for (ConfigurationPropertyName name : mapped.filter(ROOT::isAncestorOf)) {
                ConfigurationProperty property = mapped.getConfigurationProperty(name);
                if (property != null) {
                    // A number in the name comes back as an index.
                    String dotted = name.toString().replace('[', '.').replace("]", "");
                    SettingValue value =
                            new SettingValue(variable(dotted), text(property.getValue()), "environment variable");
                    found.add(new WrittenSetting(PREFIX.matcher(dotted).replaceFirst(""), value, source, true));
                }
            }
        }
    }

    /** A property's name as an environment variable. */
    static String variable(String name) {
        return name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
    }

    private static String text(@Nullable Object value) {
        return value == null ? "" : value.toString().strip();
    }
}

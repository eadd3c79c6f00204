package dev.lru.autoconfigure;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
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

    /** The lines that have a value, in order of precedence. */
    static List<WrittenSetting> allIn(Environment environment) {
        List<WrittenSetting> lines = new ArrayList<>();
        for (PropertySource<?> source : ((ConfigurableEnvironment) environment).getPropertySources()) {
            if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
                read(source, environment, lines);
            }
        }
        return lines;
    }

    /** A property's name as an environment variable. */
    static String variable(String name) {
        return name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
    }

    private static void read(PropertySource<?> source, Environment environment, List<WrittenSetting> lines) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(part -> read(part, environment, lines));
            return;
        }
        for (String name : source instanceof EnumerablePropertySource<?> listed
                ? List.of(listed.getPropertyNames())
                : SettingName.WITHOUT_CACHE) {
            if (source instanceof SystemEnvironmentPropertySource
                    && name.toLowerCase(Locale.ROOT).contains("lru")) {
                readVariables(source, environment, lines);
                return;
            }
            Matcher prefix = PREFIX.matcher(name);
            String text = prefix.lookingAt() ? text(source.getProperty(name), environment) : "";
            if (!text.isEmpty()) {
                String path = name.substring(prefix.end());
                SettingValue value = new SettingValue("lru." + path, text, PropertySourceOrigin.get(source, name));
                lines.add(new WrittenSetting(path, value, source.getName(), false));
            }
        }
    }

    /** Boot maps the names, as it knows the application's environment prefix. */
    private static void readVariables(PropertySource<?> source, Environment environment, List<WrittenSetting> lines) {
        if (ConfigurationPropertySources.from(List.of(source)).iterator().next()
                instanceof IterableConfigurationPropertySource mapped) {
            for (ConfigurationPropertyName mappedName :
                    mapped.filter(ConfigurationPropertyName.of("lru")::isAncestorOf)) {
                ConfigurationProperty property = mapped.getConfigurationProperty(mappedName);
                String text = property == null ? "" : text(property.getValue(), environment);
                if (!text.isEmpty()) {
                    // A number in the name comes back as an index.
                    String name = mappedName.toString().replace('[', '.').replace("]", "");
                    SettingValue value =
                            new SettingValue(variable(name), text, new SettingValue.Place("environment variable"));
                    lines.add(new WrittenSetting(name.substring("lru.".length()), value, source.getName(), true));
                }
            }
        }
    }

    private static String text(@Nullable Object value, Environment environment) {
        // A heading with nothing under it is an empty text in YAML, and an empty map or list in JSON.
        if (value == null || value.equals(Map.of()) || (value instanceof Collection<?> list && list.isEmpty())) {
            return "";
        }
        try {
            return environment.resolveRequiredPlaceholders(value.toString()).strip();
        } catch (IllegalArgumentException unresolved) {
            // An unresolved placeholder is reported later, unless another line overrides this one.
            return value.toString();
        }
    }
}

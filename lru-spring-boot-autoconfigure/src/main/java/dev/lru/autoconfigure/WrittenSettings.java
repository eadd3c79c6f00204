package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.SettingName.uniform;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/**
 * The lines under {@code lru}, and the caches that each reaches. A name in brackets is exact. Any other ignores case and
 * punctuation, unless its source also spells the cache's name exactly, and so tells the two apart.
 */
final class WrittenSettings {

    /** Here and below, those that take precedence come first. */
    private final List<Line> unnamed = new ArrayList<>();

    private final Map<String, List<Line>> byUniformCache = new LinkedHashMap<>();

    /** Stops start-up at a misspelt name. */
    WrittenSettings(Environment environment) {
        for (WrittenSetting written : WrittenSetting.allIn(environment)) {
            SettingName name = SettingName.parse(written.path());
            if (name == null) {
                new Misspelling(written).reportIfMeantForUs();
            } else if (name.cache() == null) {
                unnamed.add(new Line(name, written));
            } else {
                byUniformCache
                        .computeIfAbsent(uniform(name.cache()), cache -> new ArrayList<>())
                        .add(new Line(name, written));
            }
        }
    }

    /** Reads one switch, such as {@code redis.enabled}, for a condition. It is empty unless it was written. */
    static Optional<Boolean> flag(String key, Environment environment) {
        return WrittenSetting.allIn(environment).stream()
                .filter(written -> uniform(written.path()).equals(uniform(key)))
                .findFirst()
                .map(written -> written.value().asFlag());
    }

    /** The name of each line, as it was written. */
    List<String> names() {
        return Stream.concat(unnamed.stream(), byUniformCache.values().stream().flatMap(List::stream))
                .map(line -> line.value().name())
                .distinct()
                .toList();
    }

    /** The lines in force that are about no cache. A list comes whole from one source. */
    List<Line> ofTheStarter() {
        Map<String, Line> first = new HashMap<>();
        return unnamed.stream()
                .filter(line -> !line.name().isOfACache())
                .filter(line ->
                        first.computeIfAbsent(line.name().key(), key -> line).sharesItsSourceWith(line))
                .toList();
    }

    /** By key: a cache's own values, over the defaults, over those inherited from another provider's configuration. */
    Map<String, SettingValue> of(@Nullable String cache, Map<String, SettingValue> inherited) {
        List<Line> lines = new ArrayList<>(cache == null ? List.of() : linesFor(cache));
        unnamed.stream().filter(line -> line.name().isOfACache()).forEach(lines::add);
        Map<String, SettingValue> values = new HashMap<>();
        lines.forEach(line -> values.putIfAbsent(line.name().key(), line.value()));
        inherited.forEach(values::putIfAbsent);
        values.values().removeIf(value -> value.text().equalsIgnoreCase("none"));
        return values;
    }

    /** The caches that have settings. An environment variable's spelling is used only where there is no other. */
    List<String> cacheNames() {
        List<String> names = new ArrayList<>();
        for (List<Line> alike : byUniformCache.values()) {
            boolean onlyVariables = alike.stream().allMatch(Line::isVariable);
            alike.stream()
                    .filter(line -> onlyVariables || !line.isVariable())
                    .map(Line::cache)
                    .distinct()
                    .forEach(names::add);
        }
        return names;
    }

    /** The names under {@code lru.caches} whose settings reach none of these caches. */
    List<String> unusedCacheNames(Collection<String> used) {
        Set<String> reaching = new HashSet<>();
        used.forEach(cache -> linesFor(cache).forEach(line -> reaching.add(line.cache())));
        return cacheNames().stream().filter(name -> !reaching.contains(name)).toList();
    }

    private List<Line> linesFor(String cache) {
        List<Line> alike = byUniformCache.getOrDefault(uniform(cache), List.of());
        List<Line> exact =
                alike.stream().filter(line -> line.cache().equals(cache)).toList();
        // Names of nothing but symbols are all alike.
        return uniform(cache).isEmpty()
                ? exact
                : alike.stream()
                        .filter(line -> exact.contains(line)
                                || line.isVariable()
                                || (!line.isInBrackets() && exact.stream().noneMatch(line::sharesItsSourceWith)))
                        .toList();
    }

    /** A written setting whose name is understood. */
    record Line(SettingName name, SettingValue value, String index, String source, boolean isVariable) {

        Line(SettingName name, WrittenSetting written) {
            this(name, written.value(), indexOf(name, written), written.source(), written.isVariable());
        }

        private static String indexOf(SettingName name, WrittenSetting written) {
            String digits = name.isList() ? written.path().replaceAll("\\D", "") : "";
            return digits.isEmpty() ? "" : "[" + digits + "]";
        }

        String cache() {
            return String.valueOf(name.cache()).replaceFirst("(?s)^\\[(.*)]$", "$1");
        }

        boolean isInBrackets() {
            return !cache().equals(name.cache());
        }

        boolean sharesItsSourceWith(Line other) {
            return source.equals(other.source);
        }
    }
}

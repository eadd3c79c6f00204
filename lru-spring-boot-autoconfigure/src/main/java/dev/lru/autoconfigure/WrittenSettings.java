package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.SettingName.uniform;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.PatternMatchUtils;

/**
 * The lines under {@code lru}, and the caches that each reaches. A name in brackets is exact. Any other ignores case and
 * punctuation, unless its source also spells the cache's name exactly, and so tells the two apart. A name with a
 * {@code *} is a pattern, in which all other characters are exact.
 */
final class WrittenSettings {

    // In each list, the lines that take precedence come first.
    private final List<Line> ofTheStarter = new ArrayList<>();
    private final List<Line> defaults = new ArrayList<>();
    private final Map<String, List<Line>> byUniformCache = new LinkedHashMap<>();
    private final List<Line> patterns = new ArrayList<>();
    private final Set<String> names = new LinkedHashSet<>();

    /** Stops start-up at a misspelt name or a bad value. Caches are made on first use, which would be too late. */
    WrittenSettings(Environment environment) {
        for (WrittenSetting written : WrittenSetting.allIn(environment)) {
            SettingName name = SettingName.parse(written.path());
            if (name == null) {
                new Misspelling(written).reportIfMeantForUs();
                continue;
            }
            names.add(written.value().name());
            Line line = new Line(name, written);
            if (isPattern(line.cache())) {
                patterns.add(line);
            } else if (name.cache() != null) {
                byUniformCache
                        .computeIfAbsent(uniform(name.cache()), cache -> new ArrayList<>())
                        .add(line);
            } else if (name.isOfACache()) {
                defaults.add(line);
            } else if (starterLine(name.key())
                    .map(first -> name.isList() && first.sharesItsSourceWith(line))
                    .orElse(true)) {
                // A list comes whole from one source.
                line.value().checkedFor(name);
                ofTheStarter.add(line);
            }
        }
        // The sort is stable, so patterns of one length keep the precedence of their sources.
        patterns.sort(
                Comparator.comparingInt(line -> -line.cache().replace("*", "").length()));
        for (Map<String, SettingValue> values : ofEveryCache(new InheritedSettings())) {
            values.forEach((key, value) -> value.checkedFor(new SettingName(null, key)));
        }
    }

    /** Reads one switch, such as {@code redis.enabled}, for a condition. It is empty unless it was written. */
    static Optional<Boolean> flag(String key, Environment environment) {
        for (WrittenSetting written : WrittenSetting.allIn(environment)) {
            if (uniform(written.path()).equals(uniform(key))) {
                return Optional.of(written.value().asFlag());
            }
        }
        return Optional.empty();
    }

    static boolean isPattern(String cache) {
        return cache.contains("*");
    }

    /** The name of each line, as it was written. */
    Set<String> names() {
        return names;
    }

    /** The lines in force that are about no cache. */
    List<Line> ofTheStarter() {
        return ofTheStarter;
    }

    Optional<Line> starterLine(String key) {
        for (Line line : ofTheStarter) {
            if (line.name().key().equals(key)) {
                return Optional.of(line);
            }
        }
        return Optional.empty();
    }

    boolean hasCacheSettings() {
        return !defaults.isEmpty() || !byUniformCache.isEmpty() || !patterns.isEmpty();
    }

    /** By key: a cache's own values, over its patterns', over the defaults, over those of a former provider. */
    Map<String, SettingValue> of(@Nullable String cache, Map<String, SettingValue> inherited) {
        List<Line> lines = new ArrayList<>(cache == null ? List.of() : linesFor(cache));
        lines.addAll(defaults);
        Collections.reverse(lines);
        Map<String, SettingValue> values = new HashMap<>(inherited);
        for (Line line : lines) {
            if (line.value().text().equalsIgnoreCase("none")) {
                values.remove(line.name().key());
            } else {
                values.put(line.name().key(), line.value());
            }
        }
        return values;
    }

    /** The values of the defaults, and of each cache that has settings of its own. */
    List<Map<String, SettingValue>> ofEveryCache(InheritedSettings inherited) {
        List<String> caches = cacheNames();
        caches.addAll(inherited.cacheNames());
        List<Map<String, SettingValue>> values = new ArrayList<>(List.of(of(null, inherited.of(null))));
        for (String cache : caches) {
            values.add(of(cache, inherited.of(cache)));
        }
        return values;
    }

    /** The caches and patterns that have settings. An environment variable's spelling is used only where there is no other. */
    List<String> cacheNames() {
        List<String> caches = new ArrayList<>();
        for (List<Line> alike : byUniformCache.values()) {
            boolean onlyVariables = alike.stream().allMatch(Line::isVariable);
            alike.stream()
                    .filter(line -> onlyVariables || !line.isVariable())
                    .map(Line::cache)
                    .distinct()
                    .forEach(caches::add);
        }
        patterns.stream().map(Line::cache).distinct().forEach(caches::add);
        return caches;
    }

    /** The names under {@code lru.caches} whose settings reach none of these caches. */
    List<String> unusedCacheNames(Collection<String> used) {
        Set<String> reaching = new HashSet<>();
        used.forEach(cache -> linesFor(cache).forEach(line -> reaching.add(line.cache())));
        return cacheNames().stream().filter(name -> !reaching.contains(name)).toList();
    }

    private List<Line> linesFor(String cache) {
        // A pattern is asked about as if it were a cache, but menus* must not pass for a spelling of menus.
        List<Line> lines = new ArrayList<>(isPattern(cache) ? List.of() : linesNaming(cache));
        patterns.stream()
                .filter(line -> PatternMatchUtils.simpleMatch(line.cache(), cache))
                .forEach(lines::add);
        return lines;
    }

    private List<Line> linesNaming(String cache) {
        List<Line> alike = byUniformCache.get(uniform(cache));
        if (alike == null) {
            return List.of();
        }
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
    record Line(SettingName name, WrittenSetting written) {

        SettingValue value() {
            return written.value();
        }

        boolean isVariable() {
            return written.isVariable();
        }

        /** As in {@code [2]} for an element of a list, or else empty. */
        String index() {
            return name.isList() ? written.path().replaceAll("\\D", "").replaceFirst(".+", "[$0]") : "";
        }

        String cache() {
            return String.valueOf(name.cache()).replaceFirst("(?s)^\\[(.*)]$", "$1");
        }

        boolean isInBrackets() {
            return !cache().equals(name.cache());
        }

        boolean sharesItsSourceWith(Line other) {
            return written.source().equals(other.written.source());
        }
    }
}

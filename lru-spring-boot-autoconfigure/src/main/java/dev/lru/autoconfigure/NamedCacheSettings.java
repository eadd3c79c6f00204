package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.SettingName.uniform;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The settings under {@code lru.caches}, and the caches that each reaches. A name in brackets is exact. Any other
 * ignores case and punctuation, unless its source also spells the cache's name exactly, and so tells the two apart.
 */
final class NamedCacheSettings {

    private record Line(String cache, boolean isExact, Setting setting, SettingValue value, WrittenSetting written) {}

    private final Map<String, List<Line>> byUniformName = new LinkedHashMap<>();

    /** Lines that take precedence are added first. */
    void add(String writtenName, Setting setting, SettingValue value, WrittenSetting written) {
        String cache = withoutBrackets(writtenName);
        boolean isExact = !cache.equals(writtenName);
        byUniformName
                .computeIfAbsent(uniform(cache), name -> new ArrayList<>())
                .add(new Line(cache, isExact, setting, value, written));
    }

    /** Whether a line added before leaves nothing for this one to set. */
    boolean has(String writtenName, Setting setting) {
        String cache = withoutBrackets(writtenName);
        return byUniformName.getOrDefault(uniform(cache), List.of()).stream()
                .anyMatch(line -> line.setting() == setting
                        && (line.written().isVariable() || line.cache().equals(cache)));
    }

    Map<Setting, SettingValue> of(String cache) {
        Map<Setting, SettingValue> values = new EnumMap<>(Setting.class);
        linesFor(cache).forEach(line -> values.putIfAbsent(line.setting(), line.value()));
        return values;
    }

    /** The caches that have settings. An environment variable's spelling stands in only where there is no other. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        for (List<Line> lines : byUniformName.values()) {
            boolean onlyVariables =
                    lines.stream().allMatch(line -> line.written().isVariable());
            lines.stream()
                    .filter(line -> onlyVariables || !line.written().isVariable())
                    .map(Line::cache)
                    .distinct()
                    .forEach(names::add);
        }
        return names;
    }

    List<String> namesReachingNoneOf(Collection<String> caches) {
        Set<String> reaching = new HashSet<>();
        caches.forEach(cache -> linesFor(cache).forEach(line -> reaching.add(line.cache())));
        return names().stream().filter(name -> !reaching.contains(name)).toList();
    }

    private static String withoutBrackets(String name) {
        return name.startsWith("[") && name.endsWith("]") ? name.substring(1, name.length() - 1) : name;
    }

    private List<Line> linesFor(String cache) {
        List<Line> alike = byUniformName.getOrDefault(uniform(cache), List.of());
        return alike.stream()
                .filter(line -> line.cache().equals(cache) || reachesLoosely(line, cache, alike))
                .toList();
    }

    private static boolean reachesLoosely(Line line, String cache, List<Line> alike) {
        WrittenSetting written = line.written();
        return written.isVariable()
                || (!line.isExact()
                        && alike.stream()
                                .noneMatch(other -> other.cache().equals(cache)
                                        && other.written().source().equals(written.source())));
    }
}

package dev.lru.switching;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.unit.DataSize;

/** The settings that say what another provider was told. Where a cache's name is null, they are the defaults. */
final class Replacement {

    /** Providers write "never" as the longest duration that they can hold. */
    private static final Duration FOR_EVER = Duration.ofDays(100 * 365);

    private final Map<String, String> defaults = new TreeMap<>();
    private final Map<String, Map<String, String>> caches = new TreeMap<>();
    private final Set<String> leftOut = new LinkedHashSet<>();

    void capacity(@Nullable String cache, long entries) {
        if (entries < Integer.MAX_VALUE) {
            of(cache).put("capacity", String.valueOf(entries));
        }
    }

    void maxWeight(@Nullable String cache, long bytes) {
        long megabytes = DataSize.ofBytes(bytes).toMegabytes();
        of(cache)
                .put("max-weight", DataSize.ofMegabytes(megabytes).toBytes() == bytes ? megabytes + "MB" : bytes + "B");
    }

    /** A null duration is no limit. A named cache takes nothing from the defaults, even if it sets nothing itself. */
    void duration(@Nullable String cache, String key, @Nullable Duration duration) {
        Map<String, String> settings = of(cache);
        if (duration != null && duration.compareTo(FOR_EVER) < 0) {
            ChronoUnit unit = Stream.of(
                            ChronoUnit.DAYS,
                            ChronoUnit.HOURS,
                            ChronoUnit.MINUTES,
                            ChronoUnit.SECONDS,
                            ChronoUnit.MILLIS)
                    .filter(whole -> duration.truncatedTo(whole).equals(duration))
                    .findFirst()
                    .orElse(ChronoUnit.NANOS);
            settings.put(key, DurationStyle.SIMPLE.print(duration, unit));
        }
    }

    /** For a provider with one lifetime, which a read either renews or not. */
    void lifetime(@Nullable String cache, @Nullable Duration lifetime, boolean isRenewedByReads) {
        duration(cache, isRenewedByReads ? "expire-after-access" : "expire-after-write", lifetime);
    }

    /** Notes something that no setting can say, as the subject of a sentence. */
    void leaveOut(String what) {
        leftOut.add(what);
    }

    Map<String, String> defaults() {
        return defaults;
    }

    Map<String, Map<String, String>> caches() {
        return caches;
    }

    Set<String> leftOut() {
        return leftOut;
    }

    /** Makes a default of each setting that several caches, and all of them, have alike. */
    void makeDefaultsOfWhatAllShare() {
        if (caches.size() > 1 && defaults.isEmpty()) {
            caches.values().forEach(defaults::putAll);
            caches.values().forEach(own -> defaults.entrySet().retainAll(own.entrySet()));
        }
    }

    /** As they stand in a properties file. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        defaults.forEach((key, value) -> lines.add("lru.defaults." + key + "=" + value));
        caches.forEach((cache, settings) -> {
            Map<String, String> own = new TreeMap<>(settings);
            defaults.keySet().forEach(key -> own.putIfAbsent(key, "none"));
            own.entrySet().removeAll(defaults.entrySet());
            String prefix = cache.matches("\\p{Alnum}[\\w-]*")
                    ? "lru.caches." + cache + "."
                    : "lru.caches[" + cache.replaceAll("[:= \\\\]", "\\\\$0") + "].";
            own.forEach((key, value) -> lines.add(prefix + key + "=" + value));
        });
        return lines;
    }

    private Map<String, String> of(@Nullable String cache) {
        return cache == null ? defaults : caches.computeIfAbsent(cache, name -> new TreeMap<>());
    }
}

package dev.lru.verify;

import dev.lru.cache.LruCache;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.CacheView;
import dev.lru.freshness.CheckedEntry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** The share of one cache's hits that is checked, and what the checks have found. */
public final class CacheChecks {

    /**
     * What the checks have found since the counts were last reset.
     *
     * @param oldestOutdated the greatest age at which an entry was found to be out of date
     */
    public record Summary(Map<CheckOutcome, Long> counts, Duration oldestOutdated, List<String> findings) {

        public long count(CheckOutcome outcome) {
            return counts.getOrDefault(outcome, 0L);
        }

        public long checked() {
            return Stream.of(CheckOutcome.values())
                    .filter(CheckOutcome::isVerdict)
                    .mapToLong(this::count)
                    .sum();
        }
    }

    final Verifier verifier;
    final String name;
    private final double share;
    private final Map<CheckOutcome, Long> totals = new EnumMap<>(CheckOutcome.class);
    private final Map<CheckOutcome, Long> counts = new EnumMap<>(CheckOutcome.class);

    /** The first explanation for each method and cause. */
    private final Map<Object, String> findings = new LinkedHashMap<>();

    private Duration oldestOutdated = Duration.ZERO;

    CacheChecks(Verifier verifier, String name, double share) {
        this.verifier = verifier;
        this.name = name;
        this.share = share;
    }

    /** Null if no hit of the cache is checked. */
    public static @Nullable CacheChecks of(Cache cache) {
        CacheView ours = CacheInternals.behind(cache);
        return ours == null ? null : of(ours);
    }

    public static @Nullable CacheChecks of(CacheView cache) {
        return (CacheChecks) CheckedEntry.watcherOf(cache);
    }

    public double share() {
        return share;
    }

    public Summary summary() {
        verifier.settle();
        synchronized (this) {
            return new Summary(Map.copyOf(counts), oldestOutdated, List.copyOf(findings.values()));
        }
    }

    /** The counts since the start, which no reset turns back. */
    public Summary totals() {
        verifier.settle();
        synchronized (this) {
            return new Summary(Map.copyOf(totals), oldestOutdated, List.of());
        }
    }

    public static void resetCountsOf(LruCache cache) {
        CacheChecks checks = of(cache);
        if (checks != null) {
            checks.resetCounts();
        }
    }

    private synchronized void resetCounts() {
        counts.clear();
        findings.clear();
        oldestOutdated = Duration.ZERO;
    }

    synchronized void count(CheckOutcome outcome) {
        totals.merge(outcome, 1L, Long::sum);
        counts.merge(outcome, 1L, Long::sum);
    }

    synchronized void countOutdated(Duration age) {
        count(CheckOutcome.OUTDATED);
        oldestOutdated = age.compareTo(oldestOutdated) > 0 ? age : oldestOutdated;
    }

    synchronized void countWrong(Explanation explanation) {
        count(CheckOutcome.WRONG);
        findings.putIfAbsent(explanation.topic(), explanation.text());
    }
}

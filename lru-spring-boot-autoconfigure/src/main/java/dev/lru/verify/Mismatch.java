package dev.lru.verify;

import dev.lru.freshness.CheckedEntry;
import dev.lru.freshness.Recheck;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A confirmed mismatch. It is a finding only if none of the writes that were under way then turns out to evict the entry.
 *
 * @param explanation null if the entry is merely out of date
 */
record Mismatch(
        CacheChecks cache,
        CheckedEntry entry,
        Duration age,
        @Nullable Explanation explanation,
        Recheck check,
        BooleanSupplier writesEnded,
        MethodChecks method) {

    /** Nothing shows that code which has committed is about to evict by hand. */
    private static final Duration TIME_TO_EVICT = Duration.ofSeconds(1);

    /** Whoever has every hit checked, as in a test, expects a finding at once. */
    boolean mayYetBeEvicted() {
        return !writesEnded.getAsBoolean()
                || (cache.share() < 1 && entry.age().minus(age).compareTo(TIME_TO_EVICT) < 0);
    }

    boolean racedAWrite() {
        return check.racedAWrite(entry);
    }
}

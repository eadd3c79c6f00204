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
        BooleanSupplier writesEnded) {

    boolean racedAWrite() {
        return check.racedAWrite(entry);
    }
}

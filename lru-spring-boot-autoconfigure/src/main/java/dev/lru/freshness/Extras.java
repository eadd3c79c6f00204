package dev.lru.freshness;

import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.ledger.Labels;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What annotations add to one value.
 *
 * @param anyTag some of its tags are not known, so it goes with every tag
 * @param lifetime null if the cache's settings alone decide
 */
public record Extras(
        List<String> tags, boolean anyTag, @Nullable Duration lifetime) {

    public static final Extras NONE = new Extras(List.of(), false, null);

    boolean isTagged() {
        return anyTag || !tags.isEmpty();
    }

    long[] labelsIn(CacheGroup group) {
        return anyTag
                ? new long[] {Labels.whole(Labels.TAGS)}
                : tags.stream().mapToLong(group::labelOfTag).toArray();
    }
}

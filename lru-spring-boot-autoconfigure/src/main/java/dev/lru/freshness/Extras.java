package dev.lru.freshness;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What annotations add to one value.
 *
 * @param lifetime null if the cache's settings alone decide
 */
public record Extras(List<String> tags, @Nullable Duration lifetime) {

    public static final Extras NONE = new Extras(List.of(), null);
}

package dev.lru.autoconfigure;

import org.jspecify.annotations.Nullable;

/**
 * A setting that is written either as a percentage or outright. Exactly one component is null.
 *
 * @param share from 0 to 1
 * @param amount entries or bytes
 */
public record ShareOrAmount(
        @Nullable Double share, @Nullable Long amount) {

    /** Reads {@code 10%} or {@code 500}. Boot's binder finds this method by its name. */
    public static ShareOrAmount valueOf(String text) {
        return text.endsWith("%")
                ? new ShareOrAmount(Percentage.valueOf(text).share(), null)
                : new ShareOrAmount(null, Long.valueOf(text));
    }
}

package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * A value, with what a value computed from it inherits.
 *
 * @param labels sorted, and never changed
 * @param freshUntil when it expires after its write or is due for its refresh, on the scale of {@link Entries#now}
 * @param rowless a bulk load found no row for the key
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
public record Entry(@Nullable Object value, long[] labels, long freshUntil, boolean rowless) {

    public static final long[] NO_LABELS = {};
}

package dev.lru.hibernate;

import org.jspecify.annotations.Nullable;

/**
 * What a region's cache holds.
 *
 * @param value in Hibernate's own form
 * @param version the {@code @Version} of the row, or of a collection's owner
 * @param since the moment after which the value was read or committed
 * @param outcome of the transaction that loaded the value, which may rest on that transaction's own changes
 * @param tables the labels of the rows that it was read from, if {@code auto-evict} watches them
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record RegionEntry(Object value, @Nullable Object version, long since, TransactionOutcome outcome, long[] tables) {

    static final long[] NO_TABLES = {};
}

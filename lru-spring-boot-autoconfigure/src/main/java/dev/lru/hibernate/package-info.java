/**
 * Hibernate's second-level cache. Not for applications.
 *
 * <h2>Why any entry may go at any time</h2>
 *
 * <p>Hibernate's stock strategies keep soft locks and update timestamps among the cached entries, and take a missing
 * one to mean that nothing has changed. Here a region's cache holds only copies of data. Locks and timestamps
 * are labels in the manager's ledger.
 *
 * <h2>Why no old row is stored</h2>
 *
 * <p>A row is evicted when it is locked, takes no value while it is locked, and is evicted again before it is unlocked.
 * A load loses to any such eviction since its session began. Other instances hear of the second eviction, which follows
 * the commit, and count it from its arrival. Time is each instance's own {@code Moments}, so no clocks are compared.
 *
 * <h2>Why no uncommitted row is served</h2>
 *
 * <p>A transaction's loads go into the cache at once, where bounds and evictions reach them. Each entry carries the
 * transaction's {@code TransactionOutcome}, and other sessions pass the entry over until that outcome is a commit.
 */
@NullMarked
package dev.lru.hibernate;

import org.jspecify.annotations.NullMarked;

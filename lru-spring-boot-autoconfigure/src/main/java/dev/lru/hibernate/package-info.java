/**
 * Hibernate's second-level cache. Not for applications.
 *
 * <h2>Why any entry may go at any time</h2>
 *
 * <p>Hibernate's stock strategies keep soft locks and update timestamps among the cached entries, and take a missing
 * one to mean that nothing has changed. Here a region's cache holds only copies of committed data. Locks are kept
 * beside it, in {@code DataStorage}, and the timestamps in {@code UpdateTimestamps}.
 *
 * <h2>Why no old row is stored</h2>
 *
 * <p>A key is evicted when it is locked, takes no value while it is locked, and is written again before it is unlocked.
 * A load loses to any such write since its session began. Other instances hear of the last one, which follows the
 * commit, and count it from its arrival. Time is each instance's own {@code Moments}, so no clocks are compared.
 */
@NullMarked
package dev.lru.hibernate;

import org.jspecify.annotations.NullMarked;

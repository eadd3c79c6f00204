/**
 * Decides whether a value may be stored, by rules 10 to 15 of the manual. Not for applications.
 *
 * <p>Each part refers only to the parts before it:
 *
 * <ol>
 *   <li>{@code probe} reaches into Spring where that has no public way.
 *   <li>{@code ledger} knows when each label was last written, and which labels are being written.
 *   <li>{@code guard} judges and records each change of a cache, and carries it to dependent entries and to peers.
 *   <li>{@code transaction} holds values back until a commit, and repeats evicts.
 *   <li>This package follows calls, annotated or direct: when they began, what they read, and what they will write.
 *   <li>{@code spring} tells these parts about Spring's transactions, connections and persistence contexts.
 * </ol>
 */
@NullMarked
package dev.lru.freshness;

import org.jspecify.annotations.NullMarked;

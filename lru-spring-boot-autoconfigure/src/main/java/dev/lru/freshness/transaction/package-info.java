/** Holds values back until their commit, and repeats evicts when their change to the source is complete. */
@NullMarked
package dev.lru.freshness.transaction;

import org.jspecify.annotations.NullMarked;

/** Knows when each key, tag or cache was last written, and which are being written now. */
@NullMarked
package dev.lru.freshness.ledger;

import org.jspecify.annotations.NullMarked;

/** Holds a transaction's cache changes back until it commits. Not for applications. */
@NullMarked
package dev.lru.cache.transaction;

import org.jspecify.annotations.NullMarked;

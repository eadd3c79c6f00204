/** Decides whether a value may be stored, and what must go with an evicted one. Not for applications. */
@NullMarked
package dev.lru.freshness;

import org.jspecify.annotations.NullMarked;

/** Reaches into Spring where that has no public way. */
@NullMarked
package dev.lru.freshness.probe;

import org.jspecify.annotations.NullMarked;

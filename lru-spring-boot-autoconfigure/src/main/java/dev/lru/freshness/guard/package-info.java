/** Judges and records each change of a cache, and carries it to dependent entries and other instances. All acts at once. */
@NullMarked
package dev.lru.freshness.guard;

import org.jspecify.annotations.NullMarked;

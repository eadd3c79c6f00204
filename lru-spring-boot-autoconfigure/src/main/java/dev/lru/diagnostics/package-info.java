/** Explains a cache from its traffic: why keys left, what another capacity would give, and recordings. Not for applications. */
@NullMarked
package dev.lru.diagnostics;

import org.jspecify.annotations.NullMarked;

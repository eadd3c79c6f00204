/** How one annotated call, or one direct call, reaches a cache. Not for applications. */
@NullMarked
package dev.lru.cache.internal;

import org.jspecify.annotations.NullMarked;

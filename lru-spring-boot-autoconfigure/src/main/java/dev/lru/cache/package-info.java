/** Spring's {@code Cache} and {@code CacheManager} over the exact LRU. */
@NullMarked
package dev.lru.cache;

import org.jspecify.annotations.NullMarked;

/** Redis pub/sub as the carrier of invalidations. Needs Spring Data Redis. */
@NullMarked
package dev.lru.invalidation.redis;

import org.jspecify.annotations.NullMarked;

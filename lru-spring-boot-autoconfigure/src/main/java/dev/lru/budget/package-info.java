/** One memory budget for all the caches that have no bound of their own. Not for applications. */
@NullMarked
package dev.lru.budget;

import org.jspecify.annotations.NullMarked;

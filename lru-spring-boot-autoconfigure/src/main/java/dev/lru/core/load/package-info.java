/** The one driver of loads, and what it asks of a call. Not for applications. */
@NullMarked
package dev.lru.core.load;

import org.jspecify.annotations.NullMarked;

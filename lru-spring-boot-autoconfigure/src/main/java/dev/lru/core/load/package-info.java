/** The one driver of loads, what it asks of a call, and what keeps a call safe near the end of its stack. Not for applications. */
@NullMarked
package dev.lru.core.load;

import org.jspecify.annotations.NullMarked;

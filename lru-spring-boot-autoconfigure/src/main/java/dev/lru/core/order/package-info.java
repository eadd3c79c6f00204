/** The order of use, and the choice of the next victim. Single-threaded, and not for applications. */
@NullMarked
package dev.lru.core.order;

import org.jspecify.annotations.NullMarked;

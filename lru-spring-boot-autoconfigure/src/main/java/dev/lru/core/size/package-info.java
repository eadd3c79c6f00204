/** The built-in weigher: estimates the memory that an entry retains, with no agent and no JVM flag. Not for users. */
@NullMarked
package dev.lru.core.size;

import org.jspecify.annotations.NullMarked;

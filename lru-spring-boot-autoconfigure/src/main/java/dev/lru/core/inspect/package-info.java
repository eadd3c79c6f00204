/** The engine as diagnostics, meters, the endpoint and the memory budget see it. Not for applications. */
@NullMarked
package dev.lru.core.inspect;

import org.jspecify.annotations.NullMarked;

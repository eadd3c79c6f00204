/** Arrays that grow and shrink a page at a time, so that no step copies a whole cache. Not for applications. */
@NullMarked
package dev.lru.core.internal.column;

import org.jspecify.annotations.NullMarked;

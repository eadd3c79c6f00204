/** Answers annotated calls: hits from a plan made once for each method, and the rest with Spring. Not for applications. */
@NullMarked
package dev.lru.intercept;

import org.jspecify.annotations.NullMarked;

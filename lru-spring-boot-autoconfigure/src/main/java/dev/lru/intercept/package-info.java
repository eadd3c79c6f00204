/** Answers annotated calls on our caches, by a plan made once for each method. Others go to Spring. Not for applications. */
@NullMarked
package dev.lru.intercept;

import org.jspecify.annotations.NullMarked;

/**
 * Turns the key, condition and unless expressions of cache annotations into functions that cost a few nanoseconds.
 *
 * <p>SpEL's parser supplies the tree, and SpEL's resolvers choose each getter, method and overload. Every operation
 * in the tree becomes an {@code InlineCache}, which asks them once for each combination of run-time classes and then
 * calls the answer directly. The whole tree is one method handle, held as a constant by a class of its own, so the JIT
 * compiles each expression as if it had been written in Java. Whatever would throw is left to Spring.
 */
@NullMarked
package dev.lru.intercept.expression;

import org.jspecify.annotations.NullMarked;

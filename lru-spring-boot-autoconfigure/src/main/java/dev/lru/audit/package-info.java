/**
 * Reads the application's cache annotations at start-up. {@code BeanScan} lists the annotated methods,
 * {@code AnnotatedCaches} creates the caches that they name, each {@code ...Check} looks for one kind of mistake, and
 * {@code CacheAudit} reports them together.
 */
@NullMarked
package dev.lru.audit;

import org.jspecify.annotations.NullMarked;

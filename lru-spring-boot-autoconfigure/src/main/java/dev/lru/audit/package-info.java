/**
 * Reads the application's cache annotations at start-up. {@code BeanScan} lists the annotated methods, each
 * {@code ...Check} looks for one kind of mistake, and {@code CacheAudit} reports the mistakes together.
 */
@NullMarked
package dev.lru.audit;

import org.jspecify.annotations.NullMarked;

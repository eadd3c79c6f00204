/**
 * The one engine behind every cache. Other packages reach it through {@code Entries} and {@code Inspection}.
 * {@code StoreLock} has the design note. Not for applications.
 */
@NullMarked
package dev.lru.core.internal;

import org.jspecify.annotations.NullMarked;

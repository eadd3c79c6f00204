/**
 * The one engine behind every cache. Types here are public for the starter's other packages, not for applications,
 * and change without notice. {@code GuardedStore} has the design note.
 */
@NullMarked
package dev.lru.core.internal;

import org.jspecify.annotations.NullMarked;

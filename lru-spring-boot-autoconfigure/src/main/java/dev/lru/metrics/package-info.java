/** Micrometer meters. */
@NullMarked
package dev.lru.metrics;

import org.jspecify.annotations.NullMarked;

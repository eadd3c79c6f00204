/** A book catalogue that uses the starter as any application would. */
@NullMarked
package dev.lru.sample;

import org.jspecify.annotations.NullMarked;

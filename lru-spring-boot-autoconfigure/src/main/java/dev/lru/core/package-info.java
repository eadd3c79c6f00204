/** The cache itself, usable without Spring. Start at {@code Lru}. */
@NullMarked
package dev.lru.core;

import org.jspecify.annotations.NullMarked;

/** Wires the cache into Spring Boot: settings, conditions and start-up checks. */
@NullMarked
package dev.lru.autoconfigure;

import org.jspecify.annotations.NullMarked;

/**
 * Keeps a move from another cache provider from dropping a bound or a lifetime unnoticed. {@code FormerProvider} finds
 * the settings that are honoured, {@code FormerProviderCheck} stops start-up at the others, and each remaining
 * {@code Former...} class reads the configuration of one library.
 */
@NullMarked
package dev.lru.switching;

import org.jspecify.annotations.NullMarked;

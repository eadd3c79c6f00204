/**
 * Carries each write to the application's other instances, and keeps the staleness bound when messages are lost. Its
 * public types serve the starter's other packages, not applications.
 */
@NullMarked
package dev.lru.invalidation;

import org.jspecify.annotations.NullMarked;

/**
 * Annotations that go beside Spring's own: tags, a lifetime for each entry, and methods that load many keys at once.
 *
 * <p>Their expressions see what the {@code key} of {@code @Cacheable} sees, and {@code #result}. They need a cache of
 * this library. On another provider's cache they stop start-up, since ignoring them would serve stale values. With
 * caching off they do nothing.
 */
@NullMarked
package dev.lru.annotation;

import org.jspecify.annotations.NullMarked;

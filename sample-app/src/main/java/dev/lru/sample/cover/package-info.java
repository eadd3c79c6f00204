/** Cover images: HTTP responses, cached under a bound in bytes. */
@NullMarked
package dev.lru.sample.cover;

import org.jspecify.annotations.NullMarked;

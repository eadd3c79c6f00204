/** The catalogue: database pages, cached under a bound in entries. */
@NullMarked
package dev.lru.sample.book;

import org.jspecify.annotations.NullMarked;

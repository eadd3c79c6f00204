/** Support for users' own tests: the real cache in a test slice, and a clock that the test advances. */
@NullMarked
package dev.lru.test;

import org.jspecify.annotations.NullMarked;

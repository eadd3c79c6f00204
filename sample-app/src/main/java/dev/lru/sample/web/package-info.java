/** What applies to every request. */
@NullMarked
package dev.lru.sample.web;

import org.jspecify.annotations.NullMarked;

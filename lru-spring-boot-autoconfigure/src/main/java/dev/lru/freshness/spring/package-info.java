/** Follows Spring's transactions and persistence contexts, for the freshness rules. Not for applications. */
@NullMarked
package dev.lru.freshness.spring;

import org.jspecify.annotations.NullMarked;

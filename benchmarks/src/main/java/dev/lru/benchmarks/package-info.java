/** Measures this cache beside Caffeine and cache2k, each in a real application. {@code Suite} is the entry point. */
package dev.lru.benchmarks;

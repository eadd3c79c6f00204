/** A long run of every feature together under a small heap. {@code Soak} is the entry point. */
package dev.lru.benchmarks.soak;

/** Replays traffic against many caches that share one memory budget. */
package dev.lru.benchmarks.budget;

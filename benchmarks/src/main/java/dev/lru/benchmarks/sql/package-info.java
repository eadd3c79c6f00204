/** What {@code auto-evict} adds to a statement. */
package dev.lru.benchmarks.sql;

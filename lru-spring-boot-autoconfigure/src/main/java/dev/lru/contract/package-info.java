/**
 * The contract kit. {@link dev.lru.contract.LruContract} checks any cache against the rules of an exact LRU, and
 * {@link dev.lru.contract.Replay} gives the hit rate of recorded traffic at any bound. It needs only the JDK. The
 * check shares no code with the cache that it judges; the replay uses the cache's own eviction order.
 */
@NullMarked
package dev.lru.contract;

import org.jspecify.annotations.NullMarked;

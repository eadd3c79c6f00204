/** Measures invalidation between instances, against a redis-server that each measurement starts for itself. */
package dev.lru.benchmarks.redis;

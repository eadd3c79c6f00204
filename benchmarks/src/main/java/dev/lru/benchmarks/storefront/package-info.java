/** A shop with detail pages, lists, search and writes, under each way of keeping its caches right. */
package dev.lru.benchmarks.storefront;

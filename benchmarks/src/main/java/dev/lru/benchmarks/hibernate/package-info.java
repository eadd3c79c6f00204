/** Hibernate's second-level cache, beside Ehcache and Caffeine through hibernate-jcache. */
package dev.lru.benchmarks.hibernate;

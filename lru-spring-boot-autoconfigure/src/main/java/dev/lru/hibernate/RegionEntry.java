package dev.lru.hibernate;

/**
 * What a region's cache holds.
 *
 * @param value in Hibernate's own form
 * @param since the moment from which the database is known to have agreed with it
 */
record RegionEntry(Object value, long since) {}

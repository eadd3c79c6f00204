package dev.lru.core.inspect;

/**
 * What a cache was asked to do beyond keeping entries. The engine only carries these: other packages act on them.
 *
 * @param verify the share of hits, from 0 to 1, that also run the method
 * @param autoEvict whether entries go when the rows that they were read from are written
 * @param shared whether values are kept in Redis too
 * @param copy whether each caller gets its own copy of a value
 */
public record Features(double verify, boolean autoEvict, boolean shared, boolean copy) {}

package dev.lru.contract;

import java.io.Serializable;

/**
 * A value that the kit puts into the cache under test.
 *
 * @param id tells one write from another
 * @param weight what the whole entry must count for in a cache with a weight bound
 */
public record ContractValue(long id, long weight) implements Serializable {}

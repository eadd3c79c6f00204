package dev.lru.diagnostics;

/** Hears, under the cache's lock, of a sample of the lookups whose key had been held before. */
public interface ReuseListener {

    /** So many lookups would hit in an exact LRU of at least this weight, whether or not they hit here. */
    void reused(double weightNeeded, double lookups);
}

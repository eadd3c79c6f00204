package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.soak.Rows.Row;
import java.util.function.Supplier;
import org.springframework.cache.annotation.Cacheable;

/** Values that are computed from cached values. No annotation evicts them. */
public class Summaries {

    private final Rows rows;

    Summaries(Rows rows) {
        this.rows = rows;
    }

    /** Where the inner call's condition fails, no cached value is read, so nothing would evict this one. */
    @Cacheable(cacheNames = "derived", condition = "#read.name() != 'MONO' or #id % 7 != 0")
    public Row derived(int id, Read read) {
        Row row = read.row(rows, id);
        // Without the payload, which this cache would not weigh.
        return new Row(id, row.version(), row.expiry(), new byte[0]);
    }

    @Cacheable(cacheNames = "crowded", key = "#ticket")
    public String slow(int ticket, Supplier<String> load) {
        return load.get();
    }
}

package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import dev.lru.sql.EntityLabels;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** The results of queries. Hibernate checks each against the {@link UpdateTimestamps} of its tables. */
final class QueryStorage extends RegionStorage {

    private final boolean linked;

    private final @Nullable EntityLabels labels;

    QueryStorage(RegionCache cache, boolean linked, @Nullable EntityLabels labels) {
        super(cache);
        this.linked = linked;
        this.labels = labels;
    }

    @Override
    long[] tablesOf(Object key) {
        return labels == null ? RegionEntry.NO_TABLES : labels.ofCachedQuery(key);
    }

    @Override
    public @Nullable Object getFromCache(Object key, SharedSessionContractImplementor session) {
        SessionContext context = SessionContext.of(session);
        RegionEntry found = find(context, key, Long.MAX_VALUE);
        if (found == null) {
            return null;
        }
        if (linked) {
            context.mayCopy(found);
        }
        return found.value();
    }
}

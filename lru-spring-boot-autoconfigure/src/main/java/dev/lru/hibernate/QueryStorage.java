package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** The results of queries. Hibernate checks each against the {@link UpdateTimestamps} of its tables. */
final class QueryStorage extends RegionStorage {

    private final boolean linked;

    QueryStorage(RegionCache cache, boolean linked) {
        super(cache);
        this.linked = linked;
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

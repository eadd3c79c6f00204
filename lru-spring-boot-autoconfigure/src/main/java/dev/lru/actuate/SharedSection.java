package dev.lru.actuate;

import dev.lru.shared.SharedCounts;
import dev.lru.shared.SharedCounts.Count;
import dev.lru.shared.SharedTier;
import java.util.LinkedHashMap;
import java.util.Map;

/** The state of the values in Redis, as the endpoint's {@code shared} member. */
public final class SharedSection implements LruEndpointSection {

    private final SharedTier tier;

    public SharedSection(SharedTier tier) {
        this.tier = tier;
    }

    @Override
    public String name() {
        return "shared";
    }

    @Override
    public Map<String, Object> describe() {
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("state", tier.isUp() ? "up" : "down");
        state.put("calls", tier.calls());
        state.put("failures", tier.failures());
        state.put("voids", tier.voids());
        state.put("caches", tier.caches().stream().map(SharedSection::describe).toList());
        return state;
    }

    private static Map<String, Object> describe(SharedCounts counts) {
        Map<String, Object> cache = new LinkedHashMap<>();
        cache.put("name", counts.cache());
        cache.put("manager", counts.manager());
        cache.put("hits", counts.get(Count.HITS));
        cache.put("misses", counts.get(Count.MISSES));
        cache.put("stores", counts.get(Count.STORES));
        cache.put("waits", counts.get(Count.WAITS));
        cache.put("unfitValues", counts.get(Count.UNFIT_VALUES));
        cache.put("unfitKeys", counts.get(Count.UNFIT_KEYS));
        cache.put("unreadable", counts.get(Count.UNREADABLE));
        return cache;
    }
}

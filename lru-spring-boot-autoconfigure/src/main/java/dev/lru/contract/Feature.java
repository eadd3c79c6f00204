package dev.lru.contract;

import java.util.EnumSet;
import java.util.Set;

/** What a cache may offer beyond a capacity. */
enum Feature {
    WEIGHT("withMaxWeight()"),
    EXPIRE_AFTER_WRITE("withExpireAfterWrite()"),
    EXPIRE_AFTER_ACCESS("withExpireAfterAccess()"),
    KEEP_RECENT("withKeepRecent()");

    /** The call on {@link LruContract} that turns it on. */
    final String call;

    Feature(String call) {
        this.call = call;
    }

    static Set<Feature> usedBy(Bounds settings) {
        Set<Feature> used = EnumSet.noneOf(Feature.class);
        if (settings.isWeighted()) {
            used.add(WEIGHT);
        }
        if (settings.afterWriteNanos() != Bounds.NONE) {
            used.add(EXPIRE_AFTER_WRITE);
        }
        if (settings.afterAccessNanos() != Bounds.NONE) {
            used.add(EXPIRE_AFTER_ACCESS);
        }
        if (!settings.isExact()) {
            used.add(KEEP_RECENT);
        }
        return used;
    }
}

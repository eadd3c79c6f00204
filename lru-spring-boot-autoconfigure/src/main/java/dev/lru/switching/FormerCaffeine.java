package dev.lru.switching;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Policy;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.cache.caffeine.CaffeineCacheManager;

/** Reads what beans tell Caffeine. */
final class FormerCaffeine {

    private FormerCaffeine() {}

    /** A builder has no getters, but its text lists what is set: {@code Caffeine{maximumSize=5, removalListener}}. */
    static void readBuilder(Object builder, Replacement into) {
        for (String option : builder.toString().replaceAll("^\\w+\\{|}$", "").split(", ", -1)) {
            String[] parts = option.split("=", 2);
            switch (parts[0]) {
                case "", "initialCapacity" -> {}
                case "maximumSize" -> into.capacity(null, Long.parseLong(parts[1]));
                case "expireAfterWrite" -> into.lifetime(null, DurationStyle.SIMPLE.parse(parts[1]), false);
                case "expireAfterAccess" -> into.lifetime(null, DurationStyle.SIMPLE.parse(parts[1]), true);
                case "refreshAfterWrite" ->
                    into.duration(null, "refresh-after-write", DurationStyle.SIMPLE.parse(parts[1]));
                default -> into.leaveOut("Caffeine's " + option);
            }
        }
    }

    static void readManagerCustomizer(Object customizer, Replacement into) {
        CaffeineCacheManager manager = new CaffeineCacheManager();
        BootCacheClasses.callCustomizer(customizer, manager);
        List<String> names = List.copyOf(manager.getCacheNames());
        readCache(null, manager.getCache(UUID.randomUUID().toString()), into);
        names.forEach(name -> readCache(name, manager.getCache(name), into));
    }

    private static void readCache(
            @Nullable String name, org.springframework.cache.@Nullable Cache cache, Replacement into) {
        if (cache == null) {
            return;
        }
        Policy<?, ?> policy = ((Cache<?, ?>) cache.getNativeCache()).policy();
        into.lifetime(
                name,
                policy.expireAfterWrite()
                        .map(Policy.FixedExpiration::getExpiresAfter)
                        .orElse(null),
                false);
        into.lifetime(
                name,
                policy.expireAfterAccess()
                        .map(Policy.FixedExpiration::getExpiresAfter)
                        .orElse(null),
                true);
        policy.refreshAfterWrite()
                .ifPresent(refresh -> into.duration(name, "refresh-after-write", refresh.getRefreshesAfter()));
        policy.expireVariably().ifPresent(expiry -> into.leaveOut("Caffeine's expiry"));
        policy.eviction().ifPresent(eviction -> {
            if (eviction.isWeighted()) {
                into.leaveOut("Caffeine's maximumWeight=" + eviction.getMaximum());
            } else {
                into.capacity(name, eviction.getMaximum());
            }
        });
    }
}

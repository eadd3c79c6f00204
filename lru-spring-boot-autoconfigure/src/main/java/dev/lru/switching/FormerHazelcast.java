package dev.lru.switching;

import com.hazelcast.config.EvictionConfig;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MaxSizePolicy;
import com.hazelcast.core.HazelcastInstance;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads the maps of a Hazelcast member. A client does not know how they are configured. */
final class FormerHazelcast {

    private FormerHazelcast() {}

    static void readInstance(Object instance, Replacement into) {
        ((HazelcastInstance) instance).getConfig().getMapConfigs().forEach((name, map) -> {
            if (name.contains("*")) {
                into.leaveOut("the maps that match " + name);
            } else {
                read(name.equals("default") ? null : name, map, into);
            }
        });
    }

    private static void read(@Nullable String cache, MapConfig map, Replacement into) {
        into.lifetime(cache, seconds(map.getTimeToLiveSeconds()), false);
        into.lifetime(cache, seconds(map.getMaxIdleSeconds()), true);
        EvictionConfig eviction = map.getEvictionConfig();
        if (eviction.getEvictionPolicy() == EvictionPolicy.NONE || eviction.getSize() == 0) {
            return;
        }
        if (eviction.getMaxSizePolicy() == MaxSizePolicy.PER_NODE) {
            into.capacity(cache, eviction.getSize());
        } else {
            into.leaveOut("Hazelcast's bound " + eviction.getMaxSizePolicy() + "=" + eviction.getSize());
        }
    }

    private static @Nullable Duration seconds(int seconds) {
        return seconds > 0 ? Duration.ofSeconds(seconds) : null;
    }
}

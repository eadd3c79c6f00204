package dev.lru.actuate;

import java.util.Map;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.jmx.annotation.EndpointJmxExtension;
import org.springframework.lang.Nullable;

/** The JMX operations on one cache. Optional parameters carry Spring's {@code Nullable}: Boot 3.5 ignores JSpecify's. */
@EndpointJmxExtension(endpoint = LruEndpoint.class)
public class LruEndpointJmxExtension {

    private final LruEndpoint endpoint;
    private final boolean keysShown;

    public LruEndpointJmxExtension(LruEndpoint endpoint, Show showKeys) {
        this.endpoint = endpoint;
        // As on Boot's own endpoints, whoever got through to JMX counts as authorized.
        this.keysShown = showKeys.isShown(true);
    }

    @ReadOperation
    public Map<String, Object> cache(
            String name,
            @Nullable String key,
            @Nullable String offset,
            @Nullable String limit,
            @Nullable String cacheManager) {
        return CacheDescriptions.details(
                endpoint.find(name, cacheManager), KeyQuery.parse(key, offset, limit), keysShown);
    }

    @ReadOperation
    public String recording(String name, @Nullable String cacheManager) {
        return endpoint.find(name, cacheManager).recordedOperations();
    }

    @WriteOperation
    public void resize(
            String name, @Nullable String capacity, @Nullable String maxWeight, @Nullable String cacheManager) {
        endpoint.find(name, cacheManager).change(capacity, maxWeight, null, null);
    }

    @WriteOperation
    public void resetCounts(String name, @Nullable String cacheManager) {
        endpoint.find(name, cacheManager).lru().resetStats();
    }

    @WriteOperation
    public void record(String name, String operations, @Nullable String cacheManager) {
        endpoint.find(name, cacheManager).change(null, null, null, operations);
    }

    @DeleteOperation
    public Map<String, Object> evict(String name, String key, @Nullable String cacheManager) {
        return Map.of("removed", endpoint.find(name, cacheManager).evict(key));
    }

    @DeleteOperation
    public Map<String, Object> evictTag(String tag, @Nullable String cacheManager) {
        return Map.of("removed", endpoint.evictTag(tag, cacheManager));
    }

    @DeleteOperation
    public Map<String, Object> clear(String name, @Nullable String cacheManager) {
        return Map.of("removed", endpoint.find(name, cacheManager).clear());
    }
}

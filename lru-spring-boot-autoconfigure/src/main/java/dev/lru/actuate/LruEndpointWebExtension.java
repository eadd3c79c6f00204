package dev.lru.actuate;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.lang.Nullable;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;

/** The HTTP operations on one cache. Optional parameters carry Spring's {@code Nullable}: Boot 3.5 ignores JSpecify's. */
@EndpointWebExtension(endpoint = LruEndpoint.class)
public class LruEndpointWebExtension {

    private static final MimeType TEXT = new MimeType("text", "plain", StandardCharsets.UTF_8);

    private final LruEndpoint endpoint;
    private final Show showKeys;
    private final Set<String> roles;

    public LruEndpointWebExtension(LruEndpoint endpoint, Show showKeys, Set<String> roles) {
        this.endpoint = endpoint;
        this.showKeys = showKeys;
        this.roles = Set.copyOf(roles);
    }

    @ReadOperation
    public WebEndpointResponse<Object> cache(
            SecurityContext security,
            @Selector String name,
            @Nullable String key,
            @Nullable String offset,
            @Nullable String limit,
            @Nullable String cacheManager) {
        return respond(() -> new WebEndpointResponse<>(CacheDescriptions.details(
                endpoint.find(name, cacheManager),
                KeyQuery.parse(key, offset, limit),
                showKeys.isShown(security, roles))));
    }

    @ReadOperation(produces = {MimeTypeUtils.TEXT_PLAIN_VALUE, MimeTypeUtils.APPLICATION_JSON_VALUE})
    public WebEndpointResponse<Object> download(
            @Selector String name, @Selector String file, @Nullable String cacheManager) {
        return respond(() -> {
            if (!file.equals("recording")) {
                throw RefusedRequestException.notFound("A cache has a 'recording', but no '" + file + "'");
            }
            return new WebEndpointResponse<>(endpoint.find(name, cacheManager).recordedOperations(), TEXT);
        });
    }

    @WriteOperation
    public WebEndpointResponse<Object> change(
            @Selector String name,
            @Nullable String capacity,
            @Nullable String maxWeight,
            @Nullable String resetCounts,
            @Nullable String record,
            @Nullable String cacheManager) {
        return respond(() -> {
            ManagedCache cache = endpoint.find(name, cacheManager);
            cache.change(capacity, maxWeight, resetCounts, record);
            return new WebEndpointResponse<>(CacheDescriptions.summary(cache));
        });
    }

    @DeleteOperation
    public WebEndpointResponse<Object> evictOrClear(
            @Selector String name, @Nullable String key, @Nullable String tag, @Nullable String cacheManager) {
        return respond(() -> {
            // If the tag were ignored, the request would clear the whole cache.
            if (tag != null) {
                throw RefusedRequestException.badRequest(
                        "A tag is evicted from every cache. Leave the cache's name out of the path");
            }
            ManagedCache cache = endpoint.find(name, cacheManager);
            long removed = key == null ? cache.clear() : cache.evict(key);
            return afterEvict(removed, CacheDescriptions.summary(cache));
        });
    }

    @DeleteOperation
    public WebEndpointResponse<Object> evictTag(@Nullable String tag, @Nullable String cacheManager) {
        return respond(() -> {
            long removed = endpoint.evictTag(tag, cacheManager);
            return afterEvict(removed, endpoint.caches());
        });
    }

    private static WebEndpointResponse<Object> afterEvict(long removed, Map<String, Object> state) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("removed", removed);
        json.putAll(state);
        return new WebEndpointResponse<>(OperationResponseBody.of(json));
    }

    /** Boot's own error answer leaves the cause out by default. */
    private static WebEndpointResponse<Object> respond(Supplier<WebEndpointResponse<Object>> operation) {
        try {
            return operation.get();
        } catch (RefusedRequestException refusal) {
            Object body = OperationResponseBody.of(Map.of("error", refusal.getReason()));
            return new WebEndpointResponse<>(body, refusal.httpStatus(), MimeTypeUtils.APPLICATION_JSON);
        }
    }
}

package dev.lru.actuate;

import dev.lru.budget.MemoryBudget;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.diagnostics.Diagnostics;
import dev.lru.diagnostics.RemovalCount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.util.StringUtils;

/**
 * The {@code lru} endpoint. It lists the caches; {@link LruEndpointWebExtension} and {@link LruEndpointJmxExtension}
 * add the operations on one cache, each in the shape that suits its protocol.
 *
 * <p>Answers are plain maps, which read the same under Jackson 2 and 3 and any naming strategy.
 */
@Endpoint(id = "lru", defaultAccess = Access.READ_ONLY)
public class LruEndpoint {

    private final Supplier<Map<String, LruCacheManager>> managers;
    private final Diagnostics diagnostics;
    private final MemoryBudget budget;
    private final List<LruEndpointSection> sections;

    /** @param managers the managers that exist at the moment, sorted by name */
    public LruEndpoint(
            Supplier<Map<String, LruCacheManager>> managers,
            Diagnostics diagnostics,
            MemoryBudget budget,
            List<LruEndpointSection> sections) {
        this.managers = managers;
        this.diagnostics = diagnostics;
        this.budget = budget;
        this.sections = List.copyOf(sections);
    }

    @ReadOperation
    public Map<String, Object> caches() {
        List<Map<String, Object>> summaries = new ArrayList<>();
        managers.get().forEach((managerName, manager) -> {
            for (String name : new TreeSet<>(manager.getCacheNames())) {
                named(name, managerName).forEach(cache -> summaries.add(CacheDescriptions.summary(cache)));
            }
        });
        Map<String, Object> memory = new LinkedHashMap<>();
        memory.put("mode", budget.isShared() ? "shared" : "ceiling");
        memory.put("budget", budget.bytes());
        memory.put("used", budget.used());
        Map<String, Object> overview = new LinkedHashMap<>();
        overview.put("caches", summaries);
        overview.put("memory", memory);
        sections.forEach(section -> overview.put(section.name(), section.describe()));
        return OperationResponseBody.of(overview);
    }

    /** Evicts in every cache of the named manager, or else of all managers. Returns how many entries went here. */
    long evictTag(@Nullable String tag, @Nullable String managerName) {
        if (!StringUtils.hasLength(tag)) {
            throw RefusedRequestException.badRequest("Give the tag to evict. To clear a cache, name that cache");
        }
        Map<String, LruCacheManager> all = managers.get();
        if (!StringUtils.hasText(managerName)) {
            return RemovalCount.of(() -> all.values().forEach(manager -> manager.evictTag(tag)));
        }
        LruCacheManager manager = all.get(managerName);
        if (manager == null) {
            throw RefusedRequestException.notFound("There is no cache manager named '" + managerName + "'");
        }
        return RemovalCount.of(() -> manager.evictTag(tag));
    }

    ManagedCache find(String name, @Nullable String managerName) {
        List<ManagedCache> found = named(name, managerName);
        if (found.isEmpty()) {
            String where = StringUtils.hasText(managerName) ? " in a cache manager named '" + managerName + "'" : "";
            throw RefusedRequestException.notFound("There is no cache named '" + name + "'" + where);
        }
        if (found.size() > 1) {
            throw RefusedRequestException.badRequest("Several caches are named '" + name
                    + "'. Set cacheManager to one of "
                    + found.stream().map(ManagedCache::managerName).toList());
        }
        return found.get(0);
    }

    private List<ManagedCache> named(String name, @Nullable String wantedManager) {
        List<ManagedCache> found = new ArrayList<>();
        managers.get().forEach((managerName, manager) -> {
            LruCache cache = manager.findCache(name);
            if (cache != null && (!StringUtils.hasText(wantedManager) || managerName.equals(wantedManager))) {
                found.add(new ManagedCache(managerName, cache, diagnostics.watch(cache.getNativeCache()), budget));
            }
        });
        return found;
    }
}

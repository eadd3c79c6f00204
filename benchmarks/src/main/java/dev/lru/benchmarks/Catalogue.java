package dev.lru.benchmarks;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** An annotated method of each common shape. The bodies cost nothing, so a call's time is the cache's. */
public class Catalogue {

    static final String VALUE = "a value of forty characters, all told...";
    static final String FUTURES = "futures";

    private static boolean loaded;

    /** What a caller has in hand. Each method takes some of it. */
    public record Request(Long id, String title, String tenant) {

        static Request of(long id) {
            return new Request(id, "book-" + id, id % 2 == 0 ? "north" : "south");
        }
    }

    @Cacheable("oneArgument")
    public String oneArgument(Long id) {
        return load();
    }

    @Cacheable("stringArgument")
    public String stringArgument(String title) {
        return load();
    }

    @Cacheable("severalArguments")
    public String severalArguments(String tenant, Long id) {
        return load();
    }

    @Cacheable(cacheNames = "namedKey", key = "#id")
    public String namedKey(String tenant, Long id) {
        return load();
    }

    @Cacheable(cacheNames = "propertyPath", key = "#request.id")
    public String propertyPath(Request request) {
        return load();
    }

    @Cacheable(cacheNames = "concatenatedKey", key = "#tenant + ':' + #id")
    public String concatenatedKey(String tenant, Long id) {
        return load();
    }

    @Cacheable(cacheNames = "condition", condition = "#id > 0")
    public String condition(Long id) {
        return load();
    }

    @Cacheable(cacheNames = "unless", unless = "#result == null")
    public String unless(Long id) {
        return load();
    }

    @Cacheable(cacheNames = "sync", sync = true)
    public String sync(Long id) {
        return load();
    }

    @Cacheable("optional")
    public Optional<String> optional(Long id) {
        return Optional.of(load());
    }

    @Cacheable(FUTURES)
    public CompletableFuture<String> future(Long id) {
        return CompletableFuture.completedFuture(load());
    }

    @CachePut(cacheNames = "written", key = "#id")
    public String put(Long id) {
        return load();
    }

    @CacheEvict("written")
    public void evict(Long id) {}

    /** Tells whether a cached method's body has run since the last time of asking. */
    public static boolean takeLoaded() {
        boolean result = loaded;
        loaded = false;
        return result;
    }

    /** The body of every cached method in this package. */
    static String load() {
        // Reading first keeps threads from fighting over the field.
        if (!loaded) {
            loaded = true;
        }
        return VALUE;
    }
}

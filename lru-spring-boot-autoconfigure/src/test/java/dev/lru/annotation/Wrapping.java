package dev.lru.annotation;

import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.SimpleValueWrapper;

/** A decorator that changes keys and values on their way in, as one for tenants or for encryption does. */
record Wrapping(Cache cache) implements Cache {

    private record Box(Object content) {}

    record Manager(CacheManager manager) implements CacheManager {

        @Override
        public Cache getCache(String name) {
            return new Wrapping(manager.getCache(name));
        }

        @Override
        public Collection<String> getCacheNames() {
            return manager.getCacheNames();
        }
    }

    static Object unwrap(Object stored) {
        return stored instanceof Box box ? box.content() : stored;
    }

    @Override
    public String getName() {
        return cache.getName();
    }

    @Override
    public Object getNativeCache() {
        return cache.getNativeCache();
    }

    @Override
    public ValueWrapper get(Object key) {
        Box found = cache.get(new Box(key), Box.class);
        return found == null ? null : new SimpleValueWrapper(found.content());
    }

    @Override
    public <T> T get(Object key, Class<T> type) {
        ValueWrapper found = get(key);
        return found == null ? null : type.cast(found.get());
    }

    @Override
    public <T> T get(Object key, Callable<T> loader) {
        return open(cache.get(new Box(key), () -> new Box(loader.call())));
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        return cache.retrieve(new Box(key), () -> loader.get().thenApply(Box::new))
                .thenApply(Wrapping::open);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T open(Box box) {
        return (T) box.content();
    }

    @Override
    public void put(Object key, Object value) {
        cache.put(new Box(key), new Box(value));
    }

    @Override
    public void evict(Object key) {
        cache.evict(new Box(key));
    }

    @Override
    public void clear() {
        cache.clear();
    }
}

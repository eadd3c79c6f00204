package dev.lru.compatibility;

import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

@Service
@CacheConfig(cacheNames = "titles")
public class CachedTitles implements Titles {

    @Override
    @Cacheable(key = "#id")
    public String find(int id, Supplier<String> load) {
        return load.get();
    }

    @Override
    @Cacheable(key = "#id", sync = true)
    public String findOnce(int id, Supplier<String> load) {
        return load.get();
    }

    @Override
    @CacheEvict
    public void forget(int id) {}
}

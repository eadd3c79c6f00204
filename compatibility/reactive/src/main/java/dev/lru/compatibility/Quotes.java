package dev.lru.compatibility;

import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each cached method takes its result from the caller, so that a test can tell a hit and hold a load up. */
@Service
public class Quotes {

    @Cacheable(cacheNames = "quotes", key = "#id")
    public Mono<String> one(int id, Mono<String> load) {
        return load;
    }

    @Cacheable(cacheNames = "quotes", key = "#id", sync = true)
    public Flux<String> many(int id, Flux<String> load) {
        return load;
    }

    @CacheEvict("quotes")
    public void forget(int id) {}
}

package dev.lru.benchmarks;

import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An annotated method of each less common shape. {@link ShapeBeans} has the beans that they name. */
public class Shapes {

    static final String MONOS = "monos";
    static final String FLUXES = "fluxes";

    @Cacheable({"a", "b"})
    public String twoCaches(Long id) {
        return Catalogue.load();
    }

    @Cacheable("object")
    public Object object(Long id) {
        return Catalogue.load();
    }

    @Cacheable(cacheNames = "generic", key = "#id")
    public <T> T generic(Long id, Class<T> type) {
        return type.cast(Catalogue.load());
    }

    @Caching(
            cacheable = {
                @Cacheable(cacheNames = "byId", key = "#id"),
                @Cacheable(cacheNames = "byTitle", key = "#title")
            })
    public String caching(Long id, String title) {
        return Catalogue.load();
    }

    @Cacheable(cacheNames = "keyGenerator", keyGenerator = "firstArgument")
    public String keyGenerator(Long id) {
        return Catalogue.load();
    }

    @Cacheable(cacheNames = "beanReference", key = "@titles.of(#request)")
    public String beanReference(Catalogue.Request request) {
        return Catalogue.load();
    }

    @Cacheable(cacheResolver = "byMethodName")
    public String cacheResolver(Long id) {
        return Catalogue.load();
    }

    @Cacheable(MONOS)
    public Mono<String> mono(Long id) {
        return Mono.fromSupplier(Catalogue::load);
    }

    @Cacheable(FLUXES)
    public Flux<String> flux(Long id) {
        return Flux.range(0, 3).map(element -> Catalogue.load());
    }

    @Cacheable("transactional")
    public String find(Long id) {
        return Catalogue.load();
    }

    @CacheEvict("transactional")
    public void evict(Long id) {}
}

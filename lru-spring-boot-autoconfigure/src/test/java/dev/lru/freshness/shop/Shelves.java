package dev.lru.freshness.shop;

import static dev.lru.freshness.shop.Traffic.slowly;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Derived, tagged and bulk entries over the names of products. */
@Service
class Shelves {

    static final String DERIVED = "derived";
    static final String TAGGED = "tagged";

    record Listed(int id, String name) {}

    private final ProductRepository repository;

    Shelves(ProductRepository repository) {
        this.repository = repository;
    }

    @Cacheable(Shop.NAMES)
    public Map<Integer, String> names(@EachKey Collection<Integer> ids) {
        return slowly(repository.findAllById(ids).stream()
                .collect(Collectors.toMap(product -> product.id, product -> product.name)));
    }

    /** Nothing but its tags ever evicts it. */
    @Cacheable(TAGGED)
    @CacheTags("#result.!['product:' + id]")
    public List<Listed> listed(List<Integer> ids) {
        return slowly(repository.findAllById(ids).stream()
                .map(product -> new Listed(product.id, product.name))
                .toList());
    }

    @EvictTags("'product:' + #id")
    public void changed(int id) {}

    /** Nothing but what the body reads ever evicts it. */
    @Cacheable(cacheNames = DERIVED, key = "#key")
    public List<Listed> derived(String key, Callable<List<Listed>> body) throws Exception {
        return slowly(body.call());
    }
}

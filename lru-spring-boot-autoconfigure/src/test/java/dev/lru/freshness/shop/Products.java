package dev.lru.freshness.shop;

import java.io.IOException;
import java.util.concurrent.Callable;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheResult;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Other kinds of cached methods over the same rows. */
@Service
class Products {

    private final ProductRepository repository;

    Products(ProductRepository repository) {
        this.repository = repository;
    }

    @Cacheable(Shop.ENTITIES)
    public Product entity(int id) {
        return repository.findById(id).orElseThrow();
    }

    @CacheEvict(cacheNames = Shop.ENTITIES, key = "#product.id")
    @Transactional
    public void save(Product product) {
        repository.saveAndFlush(product);
    }

    /** The parameter's name only begins like {@code #result}. */
    @CacheEvict(cacheNames = Shop.NAMES, key = "#resultId")
    @Transactional
    public void renameAndFail(int resultId, String name) throws IOException {
        repository.rename(resultId, name);
        throw new IOException("A checked exception commits");
    }

    @Cacheable(Shop.PAGES)
    public String page(Page page) {
        return repository.findById(page.number).orElseThrow().name;
    }

    @CacheEvict(Shop.PAGES)
    public void evictPage(Page page) {}

    @Cacheable(Shop.PAGES)
    public String page(Page page, String language) {
        return repository.findById(page.number).orElseThrow().name;
    }

    @CacheEvict(Shop.PAGES)
    public void evictPage(Page page, String language) {}

    @CacheResult(cacheName = Shop.STANDARD)
    public String standard(@CacheKey int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheRemove(cacheName = Shop.STANDARD)
    public void removeStandard(int id) {}
}

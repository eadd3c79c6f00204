package dev.lru.freshness.shop;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.jpa.repository.JpaRepository;

/** Annotations on methods that Spring Data implements, by its base class or by a query. */
interface CachingRepository extends JpaRepository<Product, Integer> {

    String CACHE = "repository";

    @Override
    @Cacheable(CACHE)
    @CacheTags("'product:' + #p0")
    Optional<Product> findById(Integer id);

    @Override
    @Cacheable(CACHE)
    @CacheTags("'product:' + #p0")
    @CacheLifetime("1h")
    List<Product> findAllById(@EachKey("id") Iterable<Integer> ids);

    @Cacheable(CACHE)
    @CacheTags("'product:' + #ids")
    List<Product> findByIdIn(@EachKey("id") Collection<Integer> ids);

    @Override
    @CachePut(cacheNames = CACHE, key = "#result.id")
    <S extends Product> List<S> saveAll(@EachKey Iterable<S> products);

    @Override
    @CacheEvict(CACHE)
    void deleteAllByIdInBatch(@EachKey Iterable<Integer> ids);

    @Override
    @EvictTags("'product:' + #p0")
    void deleteById(Integer id);
}

package dev.lru.freshness.shop;

import java.util.concurrent.Callable;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Transactional;

/** Like {@link Names}, each in a transaction. There is one bean for each order of the two advices. */
@CacheConfig(cacheNames = Shop.NAMES)
@Transactional
class TransactionalNames {

    @Cacheable(key = "#id")
    public String find(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id", sync = true)
    @Transactional(readOnly = true)
    public String findReadOnly(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id")
    public String put(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id")
    public String evict(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @Cacheable(key = "#id")
    @Transactional("jta")
    public String findInJta(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CachePut(key = "#id")
    @Transactional("jta")
    public String putInJta(int id, Callable<String> body) throws Exception {
        return body.call();
    }

    @CacheEvict(key = "#id")
    @Transactional("jta")
    public String evictInJta(int id, Callable<String> body) throws Exception {
        return body.call();
    }
}

package dev.lru.freshness.errors;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EvictTags;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import reactor.core.publisher.Mono;

/** An application whose database is one row. That needs no stack of its own, so every overflow is the cache's or Spring's. */
@Configuration(proxyBeanMethods = false)
@EnableCaching
@Import({Ledger.Names.class, Ledger.Pages.class, Ledger.Transactions.class})
public class Ledger {

    /** What the row has committed. It only ever grows. */
    static volatile int row;

    static class Names {

        @Cacheable("names")
        @CacheTags("'row'")
        public int find(int id) {
            return row;
        }

        @Cacheable("names")
        public int find(int id, String language) {
            return row;
        }

        @Cacheable(cacheNames = "names", key = "#id", sync = true)
        public Integer findSync(int id, Callable<Integer> body) throws Exception {
            return body.call();
        }

        @Cacheable(cacheNames = "names", key = "#id")
        public CompletableFuture<Integer> findFuture(int id, CompletableFuture<Integer> source) {
            return source;
        }

        @Cacheable(cacheNames = "names", key = "#id", sync = true)
        public CompletableFuture<Integer> findSyncFuture(int id, CompletableFuture<Integer> source) {
            return source;
        }

        @Cacheable(cacheNames = "names", key = "#id")
        public Mono<Integer> findMono(int id) {
            return Mono.just(0);
        }

        @Cacheable(cacheNames = "weighed", unless = "#result.isEmpty()")
        public List<Object> findWeighed(int id) {
            return List.of(row, "text", new HashMap<>(Map.of(id, Duration.ZERO)));
        }

        @CachePut("names")
        public int put(int id) {
            return ++row;
        }

        @CachePut(cacheNames = "names", key = "#id")
        public int putUncommitted(int id, int value) {
            return value;
        }

        @CacheEvict("names")
        public void evict(int id) {
            row++;
        }

        @CacheEvict(cacheNames = "names", allEntries = true, beforeInvocation = true)
        public void clearEarly() {
            row++;
        }

        @EvictTags("'row'")
        public void evictTag() {
            row++;
        }
    }

    static class Pages {

        private final Names names;

        Pages(Names names) {
            this.names = names;
        }

        @Cacheable("pages")
        public int find(int id) {
            return names.find(id);
        }

        /** Walks data that has a cycle, with hits on the way. */
        @Cacheable(cacheNames = "pages", key = "'walk' + #step")
        public int walk(Pages self, int step) {
            return names.find(step % 3) + self.walk(self, step + 1);
        }
    }

    /** A commit adds one to the row. */
    @SuppressWarnings("serial")
    public static class Transactions extends AbstractPlatformTransactionManager {

        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            row++;
        }

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}

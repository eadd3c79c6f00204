package dev.lru.shared;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import dev.lru.autoconfigure.LruAutoEvictAutoConfiguration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.JdbcTemplateAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;
import reactor.core.publisher.Mono;

/** An application on PostgreSQL, with each way to load and to write. */
@EnableCaching
@ImportAutoConfiguration({
    DataSourceAutoConfiguration.class,
    DataSourceTransactionManagerAutoConfiguration.class,
    JdbcTemplateAutoConfiguration.class,
    TransactionAutoConfiguration.class,
    LruAutoEvictAutoConfiguration.class
})
class Warehouse {

    static final int ITEMS = 24;
    static final int ITEMS_A_SHELF = 4;

    @Lazy
    @Autowired
    private Warehouse self;

    @Autowired
    private JdbcTemplate jdbc;

    static long row(JdbcTemplate jdbc, int id) {
        return jdbc.queryForObject("select stock from item where id = ?", Long.class, id);
    }

    static List<Integer> itemsOn(int shelf) {
        return IntStream.range(shelf * ITEMS_A_SHELF, (shelf + 1) * ITEMS_A_SHELF)
                .boxed()
                .toList();
    }

    @Cacheable("stock")
    public long stock(int id) {
        return row(jdbc, id);
    }

    @Cacheable("stock")
    public Mono<Long> stockLater(int id) {
        return Mono.fromSupplier(() -> row(jdbc, id));
    }

    @Cacheable("stock")
    public Map<Integer, Long> stocks(@EachKey Collection<Integer> ids) {
        Map<Integer, Long> stocks = new LinkedHashMap<>();
        ids.forEach(id -> stocks.put(id, row(jdbc, id)));
        return stocks;
    }

    @Cacheable("watched")
    public long watchedStock(int id) {
        return row(jdbc, id);
    }

    @Cacheable("derived")
    public long derivedTotal(int shelf) {
        return itemsOn(shelf).stream().mapToLong(self::stock).sum();
    }

    @Cacheable(cacheNames = "tagged", sync = true)
    @CacheTags("'shelf' + #shelf")
    public long taggedTotal(int shelf) {
        return itemsOn(shelf).stream().mapToLong(id -> row(jdbc, id)).sum();
    }

    @CacheEvict(cacheNames = "stock", key = "#id")
    @EvictTags("'shelf' + #id / 4")
    public long addAndEvict(int id) {
        return add(id);
    }

    @CachePut(cacheNames = "stock", key = "#id")
    @EvictTags("'shelf' + #id / 4")
    public long addAndPut(int id) {
        return add(id);
    }

    @CacheEvict(
            cacheNames = {"stock", "tagged"},
            allEntries = true)
    public long addAndClear(int id) {
        return add(id);
    }

    private long add(int id) {
        return jdbc.queryForObject("update item set stock = stock + 1 where id = ? returning stock", Long.class, id);
    }
}

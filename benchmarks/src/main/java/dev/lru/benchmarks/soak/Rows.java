package dev.lru.benchmarks.soak;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;
import reactor.core.publisher.Mono;

/** Reads a table's rows through each kind of cached method. A row's version only grows. */
public class Rows {

    static final int COUNT = 20_000;

    private final JdbcClient database;

    Rows(JdbcClient database) {
        this.database = database;
    }

    /** The payload gives the weigher mixed sizes. */
    public record Row(long version, byte[] payload) {}

    /** What a load throws now and then. */
    static final class LoadFailure extends RuntimeException {}

    @Cacheable("plain")
    public Row plain(int id) {
        return load(id);
    }

    @Cacheable(cacheNames = "weighted", sync = true)
    public Row weighted(int id) {
        return load(id);
    }

    @Cacheable("timed")
    public Row timed(int id) {
        return load(id);
    }

    @Cacheable(cacheNames = "timed", key = "#id", sync = true)
    public CompletableFuture<Row> future(int id) {
        return CompletableFuture.completedFuture(load(id)).thenApplyAsync(row -> row);
    }

    @Cacheable(cacheNames = "weighted", key = "#id", condition = "#id % 7 != 0")
    public Mono<Row> mono(int id) {
        return Mono.fromCallable(() -> load(id));
    }

    /** Returns the new version. */
    @CacheEvict(
            cacheNames = {"plain", "weighted", "timed"},
            key = "#id")
    public long add(int id, long versions) {
        database.sql("update item set version = version + ? where id = ?")
                .params(versions, id)
                .update();
        return storedVersion(id);
    }

    public long storedVersion(int id) {
        return database.sql("select version from item where id = ?")
                .param(id)
                .query(Long.class)
                .single();
    }

    private Row load(int id) {
        if (ThreadLocalRandom.current().nextInt(100) == 0) {
            throw new LoadFailure();
        }
        return new Row(storedVersion(id), new byte[1 << (id % 15)]);
    }
}

package dev.lru.benchmarks.soak;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;
import reactor.core.publisher.Mono;

/** Reads a table's rows through each kind of cached method. A row's version only grows. */
public class Rows {

    static final int COUNT = 20_000;
    static final int PAGE_SIZE = 4;

    private static final Duration LEASE = Duration.ofMillis(300);

    private final JdbcClient database;
    private volatile boolean down;

    Rows(JdbcClient database) {
        this.database = database;
    }

    /** The payload gives the weigher mixed sizes. */
    public record Row(int id, long version, Instant expiry, byte[] payload) {}

    /** What a load throws now and then. */
    static class LoadFailure extends RuntimeException {}

    /** By its status an answer, for which no old value may be returned. */
    static final class RowNotFound extends LoadFailure {
        public int getStatus() {
            return 404;
        }
    }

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

    @Cacheable("learned")
    public Row learned(int id) {
        return load(id);
    }

    @Cacheable("leased")
    @CacheLifetime("#result.expiry")
    public Row leased(int id) {
        return load(id);
    }

    @Cacheable("plain")
    public List<Row> several(@EachKey("id") List<Integer> ids) {
        return ids.stream().map(this::load).toList();
    }

    /** Only its tags evict it. */
    @Cacheable("pages")
    @CacheTags("#result.![ 'row:' + id ]")
    public List<Row> page(int number) {
        return IntStream.range(number * PAGE_SIZE, (number + 1) * PAGE_SIZE)
                .mapToObj(this::load)
                .toList();
    }

    /** Its cache has no settings, and 10,000 of these are twice the heap. */
    @Cacheable("large")
    public Row large(int id) {
        Row row = load(id);
        return new Row(id, row.version(), row.expiry(), new byte[50_000]);
    }

    /** Returns the new version. */
    @CacheEvict(
            cacheNames = {"plain", "weighted", "timed", "learned", "leased", "large"},
            key = "#id")
    @EvictTags("'row:' + #id")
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

    /** Makes every load fail, or work again. */
    public void setDown(boolean down) {
        this.down = down;
    }

    private Row load(int id) {
        int luck = ThreadLocalRandom.current().nextInt(500);
        if (down || luck < 5) {
            throw luck == 0 ? new RowNotFound() : new LoadFailure();
        }
        return new Row(id, storedVersion(id), Instant.now().plus(LEASE), new byte[1 << (id % 14)]);
    }
}

package dev.lru.benchmarks;

import dev.lru.cache.LruCacheCustomizer;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.util.Assert;

/** Hits under {@code copy=true}, of one record with five components, or of a list of a thousand. */
@State(Scope.Benchmark)
public class CopyBenchmark {

    private static final int KEYS = 64;

    @Param("LRU")
    public Provider provider;

    @Param({"false", "true"})
    public boolean large;

    private final Long[] ids = LongStream.range(0, KEYS).boxed().toArray(Long[]::new);
    private Offers offers;
    private Cache cache;

    @State(Scope.Thread)
    public static class Position {
        int next;
    }

    @Setup
    public void start() {
        ConfigurableApplicationContext context = new Application(provider, Application.DEFAULT_CAPACITY, Bound.ENTRIES)
                .with(Offers.class)
                .with(Copying.class)
                .reuse(started -> {});
        offers = context.getBean(Offers.class);
        cache = context.getBean(CacheManager.class).getCache(large ? Offers.MANY : Offers.ONE);
        Position position = new Position();
        while (position.next < KEYS) {
            annotated(position);
        }
        Catalogue.takeLoaded();
        Assert.state(cache.get(ids[0]).get() != cache.get(ids[0]).get(), "The cache does not copy");
    }

    @TearDown
    public void check() {
        Assert.state(!Catalogue.takeLoaded(), "A call missed in a benchmark of hits");
    }

    @Benchmark
    public Object annotated(Position position) {
        Long id = ids[position.next++ & (KEYS - 1)];
        return large ? offers.large(id) : offers.small(id);
    }

    @Benchmark
    public Object cache(Position position) {
        return cache.get(ids[position.next++ & (KEYS - 1)]).get();
    }

    static class Copying {
        @Bean
        LruCacheCustomizer copy() {
            return (name, builder) -> builder.copy(true);
        }
    }
}

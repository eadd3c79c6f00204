package dev.lru.benchmarks.redis;

import dev.lru.benchmarks.Catalogue;
import dev.lru.benchmarks.Offers;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.util.Assert;

/** An annotated hit with the link on, and one that comes from Redis, beside those of Caffeine and RedisCacheManager. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"})
public class SharedHitBenchmark {

    private static final int KEYS = 1024;

    public enum Store {
        /** The heap has room for so few of the keys that every hit comes from Redis. */
        LRU_FROM_REDIS(LocalRedis.shared("lru.defaults.capacity=16")),
        LRU_SHARED(LocalRedis.shared()),
        LRU_LINKED("lru.redis.enabled=true"),
        LRU_ALONE("lru.redis.enabled=false"),
        CAFFEINE(
                "lru.enabled=false",
                "spring.cache.type=caffeine",
                "spring.cache.caffeine.spec=maximumSize=10000,recordStats"),
        REDIS("lru.enabled=false", "spring.cache.type=redis");

        private final String[] settings;

        Store(String... settings) {
            this.settings = settings;
        }
    }

    @Param
    public Store store;

    private final Long[] ids = LongStream.range(0, KEYS).boxed().toArray(Long[]::new);
    private LocalRedis redis;
    private ConfigurableApplicationContext context;
    private Catalogue catalogue;
    private Offers offers;
    private int next;

    @Setup
    public void start() throws IOException {
        redis = new LocalRedis();
        context = redis.application(Beans.class, store.settings);
        offers = context.getBean(Offers.class);
        catalogue = context.getBean(Catalogue.class);
        // Repeated, because Spring's Redis cache may write in the background.
        int rounds = 0;
        do {
            Assert.state(++rounds < 20, "The values are not being cached");
            for (Long id : ids) {
                catalogue.oneArgument(id);
                offers.small(id);
            }
        } while (Catalogue.takeLoaded());
    }

    @TearDown
    public void stop() {
        boolean missed = Catalogue.takeLoaded();
        context.close();
        redis.close();
        if (missed) {
            throw new IllegalStateException("A call missed in a benchmark of hits");
        }
    }

    @Benchmark
    public Object hit() {
        return catalogue.oneArgument(ids[next++ & (KEYS - 1)]);
    }

    @Benchmark
    public Object hitOfRecord() {
        return offers.small(ids[next++ & (KEYS - 1)]);
    }

    @Import({Catalogue.class, Offers.class})
    static class Beans {}
}

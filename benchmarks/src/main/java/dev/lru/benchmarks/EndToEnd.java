package dev.lru.benchmarks;

import dev.lru.benchmarks.shop.Shop;
import dev.lru.testing.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.Assert;

/**
 * A trace as HTTP requests to an MVC and JPA application on PostgreSQL. Each client sends its next request when the
 * last is answered. One replay warms the code, and a second, from an empty cache, is measured.
 */
record EndToEnd(Trace trace) implements Cell.Measurement {

    static final List<String> FIGURES = List.of("requests/s", "ms, 99th percentile", "queries");
    static final int CAPACITY = 1_200;

    /** As many connections as the JDK keeps open by default. */
    private static final int CLIENTS = 5;

    @Override
    public Score take(Provider provider, Arguments arguments) {
        long[] ids = trace.first(arguments.quick() ? 3_000 : 100_000).keys();
        try (ConfigurableApplicationContext context = new Application(provider, CAPACITY, Bound.ENTRIES)
                .with(Shop.class)
                .startWithDatabase(Postgres.newDatabase())) {
            Shop shop = context.getBean(Shop.class);
            shop.stock(context.getBean(JdbcClient.class), ids);
            String address = Application.address(context);
            replay(address, ids);
            context.getBean(CacheManager.class).getCache(Shop.CACHE).clear();
            shop.takeQueries();

            long start = System.nanoTime();
            Histogram times = replay(address, ids);
            double seconds = (System.nanoTime() - start) / 1e9;
            long queries = shop.takeQueries();
            Assert.state(
                    queries >= Arrays.stream(ids).distinct().count() && queries < ids.length,
                    () -> ids.length + " requests made " + queries + " queries");
            return Score.of(ids.length / seconds, times.getValueAtPercentile(99) / 1e6, queries);
        }
    }

    private static Histogram replay(String address, long[] ids) {
        Histogram times = new ConcurrentHistogram(3);
        AtomicInteger next = new AtomicInteger();
        Threads.runAll(Executors.newCachedThreadPool(), CLIENTS, () -> {
            for (int at = next.getAndIncrement(); at < ids.length; at = next.getAndIncrement()) {
                long start = System.nanoTime();
                String page = get(address + "/products/" + ids[at]);
                times.recordValue(System.nanoTime() - start);
                Assert.state(page.contains("\"Product " + ids[at] + "\""), "The answer is another product");
            }
            return null;
        });
        return times;
    }

    /** The JDK's oldest client takes the least of the cores that it shares with the server. */
    private static String get(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}

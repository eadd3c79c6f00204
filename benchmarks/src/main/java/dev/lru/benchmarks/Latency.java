package dev.lru.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

/** The times of single events that are too rare or too slow for a throughput. */
final class Latency {

    private static final int MILLION = 1_000_000;
    private static final int SAMPLES = 11;

    private Latency() {}

    /** Shows whether a write pays for the bookkeeping that hits have put off. */
    static double microsOfPutAfterMillionHits(Provider provider) {
        Store store = Store.throughSpring(new Application(provider, MILLION, Bound.ENTRIES)
                .reuse(context -> {})
                .getBean(CacheManager.class)
                .getCache("backlog"));
        Keys.first(MILLION, KeyType.LONG.ofId).forEach(store::put);
        Keys keys = Keys.zipf(Traffic.HITS, MILLION, KeyType.LONG.ofId);
        Runnable millionHits = () -> {
            for (int i = 0; i < MILLION; i++) {
                store.get(keys.next());
            }
        };
        return medianNanos(millionHits, sample -> store.put(-1L - sample)) / 1e3;
    }

    /** Times a GET over HTTP, with a million entries spread over this many caches. */
    static double millisOfEndpoint(int caches, String path) {
        try (ConfigurableApplicationContext context =
                new Application(Provider.LRU, MILLION / caches, Bound.ENTRIES).startWhole(WebApplicationType.SERVLET)) {
            CacheManager manager = context.getBean(CacheManager.class);
            for (int i = 0; i < caches; i++) {
                Keys.first(MILLION / caches, KeyType.LONG.ofId)
                        .forEach(Store.throughSpring(manager.getCache("c" + i))::getOrPut);
            }
            RestClient client = RestClient.create(
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
            return medianNanos(
                            () -> {},
                            sample -> client.get().uri(path).retrieve().body(String.class))
                    / 1e6;
        }
    }

    private static double medianNanos(Runnable preparation, IntConsumer event) {
        List<Score> samples = new ArrayList<>();
        for (int sample = 0; sample < SAMPLES; sample++) {
            preparation.run();
            long start = System.nanoTime();
            event.accept(sample);
            samples.add(Score.of(System.nanoTime() - start));
        }
        return Score.median(samples).value();
    }
}

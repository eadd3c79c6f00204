package dev.lru.benchmarks;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;
import org.springframework.web.client.RestClient;

/** The times of single events that are too rare or too slow for a throughput. */
final class Latency {

    private static final int MILLION = 1_000_000;
    private static final int SAMPLES = 11;
    private static final int TAGS = 10_000;

    private Latency() {}

    /** Shows whether a write pays for the bookkeeping that hits have put off. */
    static double microsOfPutAfterMillionHits(Provider provider) {
        Store store = Store.throughSpring(new Application(provider, MILLION, Bound.ENTRIES)
                .reuse(context -> {})
                .getBean(CacheManager.class)
                .getCache("backlog"));
        Keys.first(MILLION, KeyType.LONG.ofId).forEach(store::put);
        Keys keys = Keys.zipf(Traffic.HITS, MILLION, KeyType.LONG.ofId);
        IntConsumer millionHits = sample -> {
            for (int i = 0; i < MILLION; i++) {
                store.get(keys.next());
            }
        };
        return medianNanos(SAMPLES, millionHits, sample -> store.put(-1L - sample)) / 1e3;
    }

    /** Evicts one tag after another, each of 100 entries that lie scattered among a million. */
    static double microsOfTagEviction() {
        try (ConfigurableApplicationContext context = new Application(Provider.LRU, MILLION, Bound.ENTRIES)
                .with(Features.class)
                .start()) {
            Features features = context.getBean(Features.class);
            LruCacheManager manager = context.getBean(LruCacheManager.class);
            Lru<Object, Object> cache = manager.getCache(Features.TAGGED).getNativeCache();
            LongStream.range(0, MILLION).forEach(id -> features.tagged(id, TAGS));
            List<String> tags = IntStream.range(0, TAGS).mapToObj(Features::tag).toList();
            manager.evictTag(tags.get(0));
            IntConsumer reload = tag -> {
                Assert.state(cache.size() == MILLION - MILLION / TAGS, "A tag did not evict just its own entries");
                for (long id = tag; id < MILLION; id += TAGS) {
                    features.tagged(id, TAGS);
                }
            };
            return medianNanos(TAGS - 1, reload, tag -> manager.evictTag(tags.get(tag + 1))) / 1e3;
        }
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
            RestClient client = RestClient.create(Application.address(context));
            return medianNanos(
                            SAMPLES,
                            sample -> {},
                            sample -> client.get().uri(path).retrieve().body(String.class))
                    / 1e6;
        }
    }

    private static double medianNanos(int count, IntConsumer preparation, IntConsumer event) {
        List<Score> samples = new ArrayList<>();
        for (int sample = 0; sample < count; sample++) {
            preparation.accept(sample);
            long start = System.nanoTime();
            event.accept(sample);
            samples.add(Score.of(System.nanoTime() - start));
        }
        return Score.median(samples).value();
    }
}

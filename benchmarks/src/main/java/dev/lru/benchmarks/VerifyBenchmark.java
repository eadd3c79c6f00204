package dev.lru.benchmarks;

import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.LruBuilder;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;

/** One method over three caches, which differ only in the share of their hits that is checked. */
public class VerifyBenchmark extends AnnotatedCalls {

    private Finders finders;

    @Override
    Application application(Workload workload) {
        return super.application(workload).with(Shares.class).with(Finders.class);
    }

    @Override
    void lookUpBeans(ConfigurableApplicationContext context) {
        finders = context.getBean(Finders.class);
    }

    @Benchmark
    public Object verifyOff(Caller caller) {
        return finders.off(caller.id());
    }

    /** A hit that is not picked takes the same way at any share, and at this share hardly any hit is picked. */
    @Benchmark
    public Object verifyUnpicked(Caller caller) {
        return finders.unpicked(caller.id());
    }

    /** With the cost of the checks themselves, though not of a real method. */
    @Benchmark
    public Object verifyOnePercent(Caller caller) {
        return finders.onePercent(caller.id());
    }

    static class Shares implements LruCacheCustomizer {

        @Override
        public void customize(String name, LruBuilder<Object, Object> builder) {
            builder.verify(Map.of("unpicked", 1e-6, "onePercent", 0.01).getOrDefault(name, 0.0));
        }
    }

    public static class Finders {

        private final LruCacheManager caches;

        Finders(LruCacheManager caches) {
            this.caches = caches;
        }

        @Cacheable("off")
        public String off(Long id) {
            return load("off", id);
        }

        @Cacheable("unpicked")
        public String unpicked(Long id) {
            return load("unpicked", id);
        }

        @Cacheable("onePercent")
        public String onePercent(Long id) {
            return load("onePercent", id);
        }

        /** A check's run must not pass for a miss. */
        private String load(String cache, Long id) {
            return caches.getCache(cache).getNativeCache().peek(id) == null ? Catalogue.load() : Catalogue.VALUE;
        }
    }
}

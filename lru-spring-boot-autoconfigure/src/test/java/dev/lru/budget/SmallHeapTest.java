package dev.lru.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.testing.Jvm;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Runs an application with no settings in a heap of 48 MB. */
class SmallHeapTest {

    private static final int CALLS = 1_500;
    private static final int LARGE = 50_000;
    private static final int HUGE = 3_000_000;

    record Document(long id, String title, byte[] content) {}

    record Folder(String name, List<Document> documents) {}

    private static final Map<String, IntFunction<Object>> VALUES = new TreeMap<>(Map.of(
            "large arrays", i -> new byte[LARGE],
            "large texts", i -> "€" + "a".repeat(LARGE),
            "a few huge arrays", i -> new byte[i % 75 == 74 ? HUGE : 20],
            "a few huge fields", i -> new Document(i, "title", new byte[i % 75 == 74 ? HUGE : 20]),
            "a few huge elements", i -> folder(3, i % 75 == 74 ? HUGE : 20),
            "arrays that grow", i -> new byte[i < CALLS / 3 ? 20 : LARGE],
            "the end of a long list that grows", i -> folder(100, i < CALLS - 400 ? 20 : 4 * LARGE)));

    @Test
    void noKindOfValueExhaustsIt() throws Exception {
        assertThat(Jvm.run(SmallHeapTest.class, "-Xmx48m", "-XX:+ExitOnOutOfMemoryError")
                        .lines())
                .containsAll(VALUES.keySet().stream()
                        .map(kind -> kind + ": the newest is cached")
                        .toList())
                .filteredOn(line -> line.contains("set lru.memory"))
                .hasSize(1);
    }

    public static void main(String[] arguments) {
        try (var context = new AnnotationConfigApplicationContext(LruAutoConfiguration.class, Source.class)) {
            Source source = context.getBean(Source.class);
            Cache cache = context.getBean(LruCacheManager.class).getCache("values");
            for (String kind : VALUES.keySet()) {
                cache.clear();
                for (int i = 0; i < CALLS; i++) {
                    source.value(kind, i);
                }
                // A direct put has no load time, which would have it weighed.
                for (int i = 0; i < CALLS; i++) {
                    cache.put(i, VALUES.get(kind).apply(i));
                }
                System.out.println(kind + ": the newest is " + (cache.get(CALLS - 1) == null ? "gone" : "cached"));
            }
        }
    }

    private static Folder folder(int documents, int bytesOfLast) {
        return new Folder(
                "name",
                Collections.unmodifiableList(IntStream.rangeClosed(1, documents)
                        .mapToObj(id -> new Document(id, "title", new byte[id == documents ? bytesOfLast : 20]))
                        .toList()));
    }

    static class Source {

        @Cacheable(cacheNames = "values", key = "#p1")
        public Object value(String kind, int number) {
            return VALUES.get(kind).apply(number);
        }
    }
}

package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.budget.MemoryBudget;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemorySettingTest {

    private static final long HEAP = Runtime.getRuntime().maxMemory();

    @Test
    void byDefaultAQuarterOfTheHeapIsACeiling() {
        RUNNER.run(context -> {
            MemoryBudget budget = context.getBean(MemoryBudget.class);

            assertThat(budget.bytes()).isEqualTo(HEAP / 4);
            assertThat(budget.shareOf(lru(context, "books"))).isPresent();
            assertThat(lru(context, "books").capacity()).isEqualTo(10_000);
        });
    }

    @Test
    void aShareOfTheHeapLiftsTheCapacityOfCachesWithNoBoundOfTheirOwn() {
        RUNNER.withPropertyValues(
                        "lru.memory=50%", "lru.caches.counted.capacity=10000", "lru.caches.weighed.max-weight=1MB")
                .withBean(LruCacheCustomizer.class, () -> (name, builder) -> {
                    if (name.equals("customized")) {
                        builder.capacity(5);
                    }
                })
                .run(context -> {
                    MemoryBudget budget = context.getBean(MemoryBudget.class);

                    assertThat(budget.bytes()).isEqualTo(HEAP / 2);
                    assertThat(Stream.of("books", "counted", "weighed", "customized"))
                            .filteredOn(
                                    name -> budget.shareOf(lru(context, name)).isPresent())
                            .containsExactly("books");
                    assertThat(lru(context, "books").capacity()).isEqualTo(Integer.MAX_VALUE);
                    assertThat(lru(context, "counted").capacity()).isEqualTo(10_000);
                });
    }

    @Test
    void aFormerProvidersBoundIsTheCachesOwn() {
        RUNNER.withPropertyValues("lru.memory=1MB", "spring.cache.caffeine.spec=maximumSize=7")
                .run(context -> assertThat(context.getBean(MemoryBudget.class).shareOf(lru(context, "books")))
                        .isEmpty());
    }

    @Test
    void allManagersShareOneBudget() {
        RUNNER.withPropertyValues("lru.memory=1MB").run(context -> {
            LruCacheManager second =
                    context.getBean(LruCacheManagerFactory.class).create();
            Lru<Object, Object> first = lru(context, "books");
            for (int key = 0; key < 100; key++) {
                first.put(key, new byte[20_000]);
                second.getCache("books").put(key, new byte[20_000]);
            }

            assertThat(first.size()).isBetween(22, 26);
        });
    }

    @Test
    void moreThanTheHeapStopsStartUp() {
        RUNNER.withPropertyValues("lru.memory=9TB")
                .run(context -> assertStopped(context, "lru.memory=9TB", "more than the whole heap", "-Xmx"));
    }
}

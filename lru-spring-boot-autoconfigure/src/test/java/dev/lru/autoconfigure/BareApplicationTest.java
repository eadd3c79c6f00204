package dev.lru.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts a real application in its own JVM, with no Reactor, spring-tx, Actuator, Caffeine or Redis. */
class BareApplicationTest {

    private static final String LIBRARIES =
            "(classes|test-classes|(spring-(boot|boot-autoconfigure|core|jcl|beans|context|aop|expression)"
                    + "|micrometer-(observation|commons)|jspecify)-\\d.*)";

    @EnableAutoConfiguration
    static class Application {

        public static void main(String[] arguments) {
            try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, arguments)) {
                Application cached = context.getBean(Application.class);
                for (int round = 0; round < 2; round++) {
                    cached.plain(1);
                    cached.sync(2);
                    cached.future(3).join();
                }
                cached.evict(1);
                var lru =
                        context.getBean(LruCacheManager.class).getCache("bare").getNativeCache();
                System.out.println("hits " + lru.stats().hits() + " of " + lru.oldestFirst() + " in " + lru.capacity());
            }
        }

        @Cacheable("bare")
        public int plain(int id) {
            return id;
        }

        @Cacheable(cacheNames = "bare", key = "#id", sync = true)
        public int sync(int id) {
            return id;
        }

        @Cacheable(cacheNames = "bare", key = "#id")
        public CompletableFuture<Integer> future(int id) {
            return CompletableFuture.completedFuture(id);
        }

        @CacheEvict("bare")
        public void evict(int id) {}
    }

    @Test
    void cachesAndWarnsOfNothing() throws IOException {
        assertThat(outputWith("LRU_CACHES_BARE_CAPACITY"))
                .contains("hits 3 of [2, 3] in 5")
                .doesNotContain("WARN");
    }

    @Test
    void explainsAMisspeltVariableWithoutAStackTrace() throws IOException {
        assertThat(outputWith("LRU_CACHES_BARE_CAPACTY"))
                .containsSubsequence("Description:", "LRU_CACHES_BARE_CAPACTY", "Action:", "LRU_CACHES_BARE_CAPACITY")
                .doesNotContain("\tat ");
    }

    private static String outputWith(String variable) throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches(LIBRARIES))
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                        java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Application.class.getName())
                .redirectErrorStream(true);
        builder.environment().put(variable, "5");
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    }
}

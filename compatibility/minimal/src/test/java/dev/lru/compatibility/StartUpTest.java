package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.core.LruStats;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ConfigurationClassPostProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

@ExtendWith(OutputCaptureExtension.class)
class StartUpTest {

    @Test
    void runsOnTheChosenBootWithNoOptionalLibrary() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
        assertThat(List.of(
                        "reactor.core.publisher.Mono",
                        "org.springframework.transaction.TransactionManager",
                        "org.springframework.data.redis.connection.RedisConnectionFactory",
                        "com.github.benmanes.caffeine.cache.Caffeine"))
                .noneMatch(type -> ClassUtils.isPresent(type, null));
    }

    @Test
    void cachesAndLogsNoWarning(CapturedOutput output) {
        try (ConfigurableApplicationContext context = start()) {
            assertKeepsTheContract(context);
        }
        assertThat(output).contains("Started ").doesNotContain("WARN", "ERROR");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cachesBehindClassAndJdkProxies(boolean classProxies) {
        try (ConfigurableApplicationContext context = start("--spring.aop.proxy-target-class=" + classProxies)) {
            assertThat(AopUtils.isCglibProxy(context.getBean(Titles.class))).isEqualTo(classProxies);
            assertKeepsTheContract(context);
        }
    }

    @Test
    void cachesUnderLazyInitialisation() {
        try (ConfigurableApplicationContext context = start("--spring.main.lazy-initialization=true")) {
            assertKeepsTheContract(context);
        }
    }

    @Test
    void cachesAfterAStopAndAStart() {
        try (ConfigurableApplicationContext context = start()) {
            context.stop();
            context.start();
            assertKeepsTheContract(context);
        }
    }

    @Test
    void startsFromCodeGeneratedAheadOfTime(CapturedOutput output) {
        SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        try (ConfigurableApplicationContext context = start()) {
            assertThat(context.getBeanNamesForType(ConfigurationClassPostProcessor.class))
                    .isEmpty();
            assertKeepsTheContract(context);
        } finally {
            SpringProperties.setProperty(AotDetector.AOT_ENABLED, null);
        }
        assertThat(output).contains("AOT-processed").doesNotContain("WARN", "ERROR");
    }

    private static ConfigurableApplicationContext start(String... arguments) {
        SpringApplication application = new SpringApplication(MinimalApplication.class);
        application.setMainApplicationClass(MinimalApplication.class);
        return application.run(arguments);
    }

    private static void assertKeepsTheContract(ConfigurableApplicationContext context) {
        Titles titles = context.getBean(Titles.class);
        Lru<Object, Object> lru =
                context.getBean(LruCacheManager.class).getCache("titles").getNativeCache();

        List.of(1, 2, 1, 3, 2).forEach(id -> titles.find(id, () -> "title " + id));
        assertThat(lru.oldestFirst()).containsExactly(3, 2);
        assertThat(lru.stats())
                .extracting(LruStats::hits, LruStats::misses, LruStats::puts, LruStats::evictions)
                .containsExactly(1L, 4L, 4L, 2L);

        titles.find(4, () -> {
            CompletableFuture.runAsync(() -> titles.forget(4)).join();
            return "evicted while it was loading";
        });
        assertThat(titles.find(4, () -> "fresh")).isEqualTo("fresh");
    }
}

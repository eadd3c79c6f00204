package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.cache.LruCacheManager;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.TestSocketUtils;

class RedisTest {

    /** As beside another client, the link must then run Boot's auto-configuration itself. */
    private static final String NO_CONNECTION_FACTORY = "spring.autoconfigure.exclude="
            + "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration,"
            + "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration";

    private final String port = String.valueOf(TestSocketUtils.findAvailableTcpPort());
    private Process redis;

    @BeforeEach
    void startRedis() {
        try {
            redis = new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "")
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            Assumptions.abort("redis-server is not on the PATH");
        }
    }

    @AfterEach
    void stopRedis() {
        if (redis != null) {
            redis.destroy();
        }
    }

    @Test
    void anEvictReachesTheOtherInstanceAndSparesOtherKeysAndRedisCountsForHealthOnlyIfAsked() {
        try (ConfigurableApplicationContext here = start();
                ConfigurableApplicationContext there = start("management.health.redis.enabled=true");
                ConfigurableApplicationContext withoutLettuceFactory = start(NO_CONNECTION_FACTORY)) {
            assertThat(here.containsBean("redisHealthContributor")).isFalse();
            assertThat(there.containsBean("redisHealthContributor")).isTrue();

            Cache remote = there.getBean(LruCacheManager.class).getCache("quotes");
            // An instance empties its caches when it joins, so the first tries may lose both keys.
            await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                remote.get(1, () -> "one");
                remote.get(2, () -> "two");

                withoutLettuceFactory.getBean(Quotes.class).forget(1);

                await().until(() -> remote.get(1) == null);
                assertThat(remote.get(2, String.class)).isEqualTo("two");
            });
        }
    }

    private ConfigurableApplicationContext start(String... settings) {
        return new SpringApplicationBuilder(ReactiveApplication.class)
                .properties(settings)
                .run(
                        "--spring.main.web-application-type=none",
                        "--lru.redis.enabled=true",
                        "--spring.data.redis.host=127.0.0.1",
                        "--spring.data.redis.port=" + port);
    }
}

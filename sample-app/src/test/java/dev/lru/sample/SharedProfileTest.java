package dev.lru.sample;

import static dev.lru.sample.RunningSample.clientOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Two instances under the "shared" profile, over one database file and a real Redis. */
class SharedProfileTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    private Path directory;

    private Process redis;
    private int redisPort;

    @BeforeEach
    void startRedis() throws IOException {
        Path program = Programs.require("redis-server");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            redisPort = free.getLocalPort();
        }
        redis = new ProcessBuilder(program.toString(), "--bind", "127.0.0.1", "--port", "" + redisPort, "--save", "")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> new Socket("127.0.0.1", redisPort).close());
    }

    @AfterEach
    void stopRedis() {
        if (redis != null) {
            redis.destroy();
        }
    }

    @Test
    void anEditOnOneInstanceEvictsThatPageOnTheOther() {
        try (ConfigurableApplicationContext editor = start();
                ConfigurableApplicationContext reader = start()) {
            Lru<Object, Object> pages =
                    reader.getBean(LruCacheManager.class).getCache("pages").getNativeCache();
            awaitLink(editor);
            awaitLink(reader);
            get(reader, "/api/books?page=0");
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(pages.oldestFirst()).containsExactly(0, 1));

            clientOf(editor)
                    .patch()
                    .uri("/api/books/1")
                    .body(Map.of("title", "Edited Elsewhere"))
                    .exchange()
                    .expectStatus()
                    .isNoContent();

            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(pages.oldestFirst()).containsExactly(1));
            assertThat(get(reader, "/api/books?page=0")).contains("Edited Elsewhere");
        }
    }

    private ConfigurableApplicationContext start() {
        return SpringApplication.from(SampleApplication::main)
                .withAdditionalProfiles("shared")
                .run("--server.port=0", "--spring.data.redis.port=" + redisPort, "--sample.data-directory=" + directory)
                .getApplicationContext();
    }

    private static void awaitLink(ConfigurableApplicationContext instance) {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(get(instance, "/actuator/lru")).contains("\"state\":\"up\"", "\"peers\":1"));
    }

    private static String get(ConfigurableApplicationContext instance, String path) {
        return clientOf(instance)
                .get()
                .uri(path)
                .exchange()
                .returnResult(String.class)
                .getResponseBody();
    }
}

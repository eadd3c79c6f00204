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
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.web.servlet.client.RestTestClient;

/** Two instances under the "shared" profile, over one database file and a real Redis. */
class SharedProfileTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    private Path directory;

    private final byte[] secret = new SecureRandom().generateSeed(32);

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
    void aSecondInstanceStartsWarmAndAnEditEvictsOnlyThatPageOnIt() {
        try (ConfigurableApplicationContext first = start()) {
            awaitEndpoint(first, "\"shared\":{\"state\":\"up\"");
            open(first, 0).expectHeader().valueEquals("X-Cache", "miss");
            awaitEndpoint(first, "\"stores\":2");

            try (ConfigurableApplicationContext second = start()) {
                awaitEndpoint(first, "\"peers\":1");
                awaitEndpoint(second, "\"shared\":{\"state\":\"up\"");
                open(second, 0).expectHeader().valueEquals("X-Cache", "hit");
                awaitPages(second, 0, 1);

                clientOf(first)
                        .patch()
                        .uri("/api/books/1")
                        .body(Map.of("title", "Edited Elsewhere"))
                        .exchange()
                        .expectStatus()
                        .isNoContent();

                awaitPages(second, 1);
                open(second, 0).expectBody().jsonPath("books[0].title").isEqualTo("Edited Elsewhere");
            }
        }
    }

    @Test
    void aStartingInstancesMigrationEvictsOnTheOtherAndInRedis() throws IOException {
        Path migration = Files.writeString(directory.resolve("data.sql"), "UPDATE book SET title = 'New' WHERE id = 1");
        try (ConfigurableApplicationContext first = start()) {
            awaitEndpoint(first, "\"shared\":{\"state\":\"up\"");
            open(first, 0);
            awaitEndpoint(first, "\"stores\":2");

            try (ConfigurableApplicationContext second =
                    start("--spring.sql.init.mode=always", "--spring.sql.init.data-locations=" + migration.toUri())) {
                awaitPages(first);
                open(second, 0).expectBody().jsonPath("books[0].title").isEqualTo("New");
            }
        }
    }

    private ConfigurableApplicationContext start(String... more) {
        Stream<String> arguments = Stream.of(
                "--server.port=0",
                "--spring.data.redis.port=" + redisPort,
                "--sample.data-directory=" + directory,
                "--lru.redis.secret=" + Base64.getEncoder().encodeToString(secret),
                // A hit that is picked by chance would be answered as "checked".
                "--lru.caches.pages.verify=0%",
                // A busy machine needs more time than Redis is usually given.
                "--lru.redis.timeout=10s");
        return SpringApplication.from(SampleApplication::main)
                .withAdditionalProfiles("shared")
                .run(Stream.concat(arguments, Stream.of(more)).toArray(String[]::new))
                .getApplicationContext();
    }

    private static void awaitEndpoint(ConfigurableApplicationContext instance, String text) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(get(instance, "/actuator/lru")).contains(text));
    }

    private static void awaitPages(ConfigurableApplicationContext instance, Object... keys) {
        Lru<Object, Object> pages =
                instance.getBean(LruCacheManager.class).getCache("pages").getNativeCache();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(pages.oldestFirst()).containsExactly(keys));
    }

    private static RestTestClient.ResponseSpec open(ConfigurableApplicationContext instance, int page) {
        return clientOf(instance).get().uri("/api/books?page=" + page).exchange();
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

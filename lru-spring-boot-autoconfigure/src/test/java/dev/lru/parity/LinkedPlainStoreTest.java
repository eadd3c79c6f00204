package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.invalidation.redis.RedisServer;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.cache.Cache;

/** Rule 13 over Redis: a plain store's evicts and clears travel, and nothing else of the link touches its entries. */
class LinkedPlainStoreTest {

    @TempDir
    private static Path directory;

    private static RedisServer redis;
    private static ParityApp here;
    private static ParityApp there;

    @BeforeAll
    static void start() throws IOException {
        redis = new RedisServer(directory);
        redis.start();
        here = linkedTo(redis);
        there = linkedTo(redis);
    }

    @AfterAll
    static void stop() throws IOException {
        Stream.of(here, there).filter(Objects::nonNull).forEach(ParityApp::close);
        redis.close();
    }

    @BeforeEach
    void awaitTheLink() {
        deliver(here, there);
        deliver(there, here);
    }

    @Test
    void eachInstanceCountsItsOwnFailedLogins() {
        for (int round = 0; round < 5; round++) {
            countFailure(here);
            deliver(here, there);
            countFailure(there);
            deliver(there, here);
        }

        assertThat(here.cache("attempts").get("ann", Integer.class)).isEqualTo(5);
        assertThat(there.cache("attempts").get("ann", Integer.class)).isEqualTo(5);
    }

    @Test
    void noWayOfStoringTravels() {
        Cache theirs = there.cache("stored");
        List.of(1, 2, 3).forEach(key -> theirs.put(key, "theirs"));
        deliver(there, here);

        here.cache("stored").put(1, "ours");
        here.cache("stored").putIfAbsent(2, "ours");
        here.cache("stored").get(3, () -> "ours");
        deliver(here, there);

        assertThat(Stream.of(1, 2, 3).map(key -> theirs.get(key, String.class))).containsOnly("theirs");
    }

    @Test
    void evictsAndClearsTravel() {
        Cache theirs = there.cache("codes");
        List.of(1, 2, 3).forEach(key -> theirs.put(key, "theirs"));

        here.cache("codes").evict(1);
        here.cache("codes").evictIfPresent(2);
        deliver(here, there);
        assertThat(Stream.of(1, 2, 3).map(key -> theirs.get(key, String.class))).containsExactly(null, null, "theirs");

        here.cache("codes").clear();
        deliver(here, there);
        assertThat(theirs.get(3)).isNull();
    }

    @Test
    void entriesOutliveALinkThatFallsSilentAndReturns() {
        here.cache("tokens").put("ann", "1234");
        here.calls().put(1, () -> "row");

        try (RedisClient client = RedisClient.create("redis://127.0.0.1:" + redis.port())) {
            client.connect().sync().clientPause(2_500);
        }
        awaitLossOfTheAnnotatedEntry(here);
        assertThat(here.cache("tokens").get("ann", String.class)).isEqualTo("1234");

        deliver(there, here);
        assertThat(here.cache("tokens").get("ann", String.class)).isEqualTo("1234");
    }

    @Test
    void entriesOutliveALinkThatNeverCameUp(@TempDir Path elsewhere) throws IOException {
        try (RedisServer down = new RedisServer(elsewhere);
                ParityApp alone = linkedTo(down)) {
            alone.cache("tokens").put("ann", "1234");
            alone.calls().put(1, () -> "row");

            awaitLossOfTheAnnotatedEntry(alone);

            assertThat(alone.cache("tokens").get("ann", String.class)).isEqualTo("1234");
        }
    }

    /** The loss shows that the instance has given up on the link. */
    private static void awaitLossOfTheAnnotatedEntry(ParityApp app) {
        await().until(() -> app.cache(CachedCalls.INNER).get(1) == null);
    }

    private static void countFailure(ParityApp app) {
        Cache attempts = app.cache("attempts");
        Integer before = attempts.get("ann", Integer.class);
        attempts.put("ann", before == null ? 1 : before + 1);
    }

    /** Returns once all that one instance has sent has reached the other. */
    private static void deliver(ParityApp from, ParityApp to) {
        // A second marker goes in a later message than any write that preceded the first.
        for (int round = 0; round < 2; round++) {
            String marker = UUID.randomUUID().toString();
            to.cache("markers").put(marker, true);
            await().atMost(Duration.ofSeconds(30))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> {
                        from.cache("markers").evict(marker);
                        return to.cache("markers").get(marker) == null;
                    });
        }
    }

    private static ParityApp linkedTo(RedisServer server) {
        return ParityApp.on(Stack.LRU)
                .automatic(RedisAutoConfiguration.class)
                .properties(
                        "spring.application.name=logins",
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + server.port(),
                        "lru.redis.enabled=true",
                        "lru.redis.max-staleness=1500ms")
                .start();
    }
}

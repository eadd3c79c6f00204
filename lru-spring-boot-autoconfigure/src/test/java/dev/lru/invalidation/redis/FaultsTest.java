package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.PATIENT;
import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheCustomizer;
import dev.lru.invalidation.LinkEvent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;

class FaultsTest {

    private static final String HASTY = "lru.redis.max-staleness=500ms";

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @Test
    void startsAndAnswersWithRedisDownThenSendsWhatWaited() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        redis.kill();
        Instance writer = deployment.start(cable.port(), List.of(), PATIENT);

        writer.books().put("a", "new");
        assertThat(writer.books().get("a", String.class)).isEqualTo("new");
        assertThat(writer.link().isUp()).isFalse();
        assertThat(writer.link().waiting()).isOne();

        redis.start();

        eventually(() -> assertThat(writer.link().count(LinkEvent.KEY_SENT)).isOne());
        writer.awaitUp().awaitKeys();
    }

    @Test
    void aRestartOfRedisClearsAndThenEvictsTravelAgain() throws IOException {
        RedisServer redis = deployment.redis();
        Instance writer = deployment.join(redis.port(), PATIENT);
        Instance reader = deployment.join(redis.port(), PATIENT).fill("a");

        long before = reader.link().count(LinkEvent.SAFETY_CLEAR);
        redis.kill();
        redis.start();
        awaitClears(reader, before + 1);

        reader.fill("a", "b");
        writer.books().evict("a");
        reader.awaitKeys("b");
    }

    @Test
    void callersDoNotWaitOnAPausedRedisAndAFullQueueBecomesAClear() throws Exception {
        RedisServer redis = deployment.redis();
        Instance writer = deployment.join(redis.port(), PATIENT);
        Instance reader = deployment.join(redis.port(), PATIENT).fill("a", "never evicted");

        redis.pause();
        for (long key = 0; key < 1_000_000 && writer.link().count(LinkEvent.COLLAPSE) == 0; key++) {
            writer.books().evict(key);
        }
        writer.books().evict("a");
        assertThat(writer.link().count(LinkEvent.COLLAPSE)).isOne();
        redis.resume();

        reader.awaitKeys();
    }

    @Test
    void anInstanceThatIsCutOffKeepsClearingAndResumesByItself() throws IOException {
        Cable cable = deployment.cableTo(deployment.redis());
        Instance reader = deployment.join(cable.port(), HASTY);

        cable.cut();
        reader.fill("a").awaitKeys();
        reader.fill("a").awaitKeys();
        reader.awaitDown();
        cable.mend();

        reader.awaitUp();
    }

    @Test
    void aSilentSubscriptionIsReplacedThoughPublishingWorks() throws IOException {
        Cable cable = deployment.cableTo(deployment.redis());
        Instance reader = deployment.join(cable.port(), HASTY).fill("a");

        cable.cutSubscription();

        reader.awaitKeys();
        eventually(() -> assertThat(cable.sent()).containsPattern("(?s)SUBSCRIBE.*SUBSCRIBE"));
        reader.awaitUp();
    }

    @Test
    void aSenderThatWasCutOffMakesItsEvictsGoodKeyByKey() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        Instance reader = deployment.join(redis.port(), PATIENT);
        Instance writer = deployment.join(cable.port(), "lru.redis.max-staleness=1500ms");
        reader.fill("in flight", "queued", "spared");

        cable.cut();
        writer.books().evict("in flight");
        writer.awaitDown();
        writer.books().evict("queued");
        assertThat(reader.keys()).hasSize(3);
        cable.mend();

        reader.awaitKeys("spared");
    }

    @Test
    void anEvictThatDiesWithItsSenderLeavesNoStaleValue() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        Instance reader = deployment.join(redis.port(), HASTY);
        Instance writer = deployment.join(cable.port(), HASTY);
        eventually(() -> assertThat(reader.link().peers()).isOne());
        reader.fill("a");

        cable.close();
        writer.books().evict("a");

        reader.awaitKeys();
    }

    @Test
    void aSubscriberThatRedisDropsForAFullBufferClears() throws Exception {
        RedisServer redis = deployment.redis("--client-output-buffer-limit", "pubsub", "1kb", "0", "0");
        Instance writer = deployment.join(redis.port(), PATIENT);
        Instance reader = deployment.join(redis.port(), PATIENT).fill(19_999L, "never evicted");

        // The pause gathers the evictions into messages too large for the buffer.
        redis.pause();
        LongStream.range(0, 20_000).forEach(writer.books()::evict);
        redis.resume();

        reader.awaitKeys();
        assertThat(redis.log()).contains("output buffer limits");
    }

    @Test
    void unreadableMessagesAreCountedClearAndLeaveTheListenerRunning() throws IOException {
        RedisServer redis = deployment.redis();
        Instance writer = deployment.join(redis.port(), PATIENT);
        Instance reader = deployment.join(redis.port(), PATIENT);
        byte[] channel = reader.link().channel().getBytes(StandardCharsets.UTF_8);
        var factory = writer.context().getBean(RedisConnectionFactory.class);

        try (RedisConnection connection = factory.getConnection()) {
            for (byte[] message : List.of(new byte[0], "evict a".getBytes(StandardCharsets.UTF_8), new byte[1 << 20])) {
                reader.fill("a");
                long before = reader.link().count(LinkEvent.SAFETY_CLEAR);
                connection.publish(channel, message);
                awaitClears(reader, before + 1);
            }
        }
        reader.fill("a", "b");
        writer.books().evict("a");

        reader.awaitKeys("b");
        assertThat(reader.link().count(LinkEvent.MESSAGE_REJECTED)).isEqualTo(3);
    }

    /** A clear passes over the caches twice, so an empty cache does not show that it is over. */
    private static void awaitClears(Instance instance, long count) {
        eventually(
                () -> assertThat(instance.link().count(LinkEvent.SAFETY_CLEAR)).isGreaterThanOrEqualTo(count));
        assertThat(instance.keys()).isEmpty();
    }

    @Test
    void aRemovalListenerMayUseRedisAndThrow() throws IOException {
        RedisServer redis = deployment.redis();
        Instance writer = deployment.join(redis.port(), PATIENT);
        Instance reader = deployment
                .start(redis.port(), List.of(UnrulyListener.class), PATIENT)
                .awaitUp()
                .fill("a", "b", "c");

        writer.books().evict("a");
        writer.books().evict("b");

        reader.awaitKeys("c");
        eventually(() -> assertThat(redis.command("EXISTS a b")).isEqualTo(":2"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void usesThePasswordAndNamesTheCauseWhenItIsWrong(CapturedOutput output) throws IOException {
        int port = deployment.redis("--requirepass", "right-word").port();
        Instance writer = deployment.join(port, PATIENT, "spring.data.redis.password=right-word");
        Instance reader = deployment.join(port, PATIENT, "spring.data.redis.password=right-word");
        Instance refused = deployment.start(port, List.of(), PATIENT, "spring.data.redis.password=wrong-word");
        reader.fill("a", "b");

        writer.books().evict("a");

        reader.awaitKeys("b");
        eventually(() -> assertThat(output).contains("out of touch with Redis", "WRONGPASS"));
        assertThat(output).doesNotContain("wrong-word");
        assertThat(refused.link().isUp()).isFalse();
    }

    static class UnrulyListener {

        @Bean
        LruCacheCustomizer noteRemovalsInRedis(RedisConnectionFactory factory) {
            return (name, builder) -> builder.removalListener((key, value, cause) -> {
                try (RedisConnection connection = factory.getConnection()) {
                    connection.stringCommands().incr(key.toString().getBytes(StandardCharsets.UTF_8));
                }
                throw new IllegalStateException("thrown by the test's listener");
            });
        }
    }
}

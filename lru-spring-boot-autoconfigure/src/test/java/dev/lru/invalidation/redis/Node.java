package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.guard.Peers;
import dev.lru.invalidation.Connector;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.MemoryReplica;
import dev.lru.invalidation.SharedCaches;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The link alone, with no Spring context, in front of a {@link MemoryReplica}. */
record Node(LettuceConnectionFactory factory, Peers peers, InvalidationLink link, MemoryReplica books)
        implements AutoCloseable {

    static final String CHANNEL = "lru:shop";

    /** So long that no heartbeat or time-out can explain what a test sees. */
    static final Duration PATIENT = Duration.ofHours(1);

    /** For a node that must notice a fault by itself. */
    static final Duration HASTY = Duration.ofSeconds(1);

    static Node start(
            RedisConfiguration redis,
            Duration maxStaleness,
            Function<Peers, MemoryReplica> replica,
            UnaryOperator<Connector> faults) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(redis);
        factory.start();
        SharedCaches caches = new SharedCaches(maxStaleness);
        MemoryReplica books = replica.apply(caches);
        caches.add(books);
        Connector connector = faults.apply(new LettuceConnector(factory, CHANNEL));
        InvalidationLink link = new InvalidationLink(caches, connector, 0, () -> false);
        link.start();
        return new Node(factory, caches, link, books);
    }

    Node fill(String... keys) {
        books.fillAll(keys);
        return this;
    }

    Node awaitUp() {
        eventually(() -> assertThat(link.isUp()).as("link is up").isTrue());
        return this;
    }

    void awaitDown() {
        eventually(() -> assertThat(link.isUp()).as("link is up").isFalse());
    }

    void awaitKeys(String... keys) {
        eventually(() -> assertThat(books.keys()).containsExactly(keys));
    }

    /** Asserts that an evict travels to a patient node as that one key, once the clears for an earlier fault are over. */
    void assertReaches(Node reader) {
        eventually(() -> {
            reader.books.clearAll();
            reader.fill("evicted", "spared");
            books.evictEverywhere("evicted");
            eventually(() -> assertThat(reader.books.keys()).doesNotContain("evicted"));
            assertThat(reader.books.keys()).containsExactly("spared");
        });
    }

    @Override
    public void close() {
        link.finish();
        factory.destroy();
    }
}

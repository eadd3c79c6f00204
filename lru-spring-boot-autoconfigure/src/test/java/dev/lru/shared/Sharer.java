package dev.lru.shared;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruSharedAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.invalidation.redis.Deployment;
import dev.lru.invalidation.redis.Instance;
import dev.lru.shared.SharedCounts.Count;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/** One running instance that shares values. */
record Sharer(Instance instance) {

    static final String SECRET = "lru.redis.secret=AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

    /** The times are so long that a busy machine neither turns a hit into a miss, nor has an instance taken for dead. */
    static final String[] SETTINGS = {
        SECRET,
        "lru.defaults.shared=true",
        "lru.caches.marker.shared=false",
        "lru.redis.timeout=20s",
        "lru.redis.max-staleness=1h"
    };

    @ImportAutoConfiguration(LruSharedAutoConfiguration.class)
    static class Sharing {}

    static Sharer start(Deployment deployment, int port, String... settings) {
        return start(deployment, port, Catalogue.class, settings);
    }

    static Sharer start(Deployment deployment, int port, Class<?> beans, String... settings) {
        String[] all = Stream.concat(Stream.of(SETTINGS), Stream.of(settings)).toArray(String[]::new);
        return new Sharer(deployment.start(port, List.of(Sharing.class, beans), all)).awaitUp();
    }

    Sharer awaitUp() {
        instance.awaitUp();
        eventually(() -> assertThat(tier().isUp()).as("shared values are up").isTrue());
        return this;
    }

    <T> T bean(Class<T> type) {
        return instance.context().getBean(type);
    }

    Catalogue catalogue() {
        return bean(Catalogue.class);
    }

    SharedTier tier() {
        return bean(SharedTier.class);
    }

    LruCache cache(String name) {
        return instance.cache(name);
    }

    long count(String cache, Count count) {
        return tier().caches().stream()
                .filter(counts -> counts.cache().equals(cache))
                .mapToLong(counts -> counts.get(count))
                .sum();
    }

    /** Returns once Redis has all that this instance has sent, and the others have applied its writes. */
    void settle(Sharer... others) {
        Instance[] instances = Stream.of(others).map(Sharer::instance).toArray(Instance[]::new);
        instance.awaitDeliveryTo(instances);
        // A receiver notes a message's position only after it has applied the message, and before the next message.
        instance.awaitDeliveryTo(instances);
        eventually(() -> assertThat(instance.link().waiting()).isZero());
        // A hasty instance on a busy machine may be connecting again.
        eventually(() -> assertThat(sendEmptyStep()).succeedsWithin(Duration.ofSeconds(20)));
    }

    /** The answer is the ledger's position. */
    CompletableFuture<byte[]> sendEmptyStep() {
        LedgerStep nothing = LedgerStep.writes(true, List.of());
        assertThat(tier().membership.queue.add(nothing)).isTrue();
        tier().flush();
        return nothing.answer;
    }

    /** Empties the heap alone. */
    void forget() {
        instance.link().dropCopies();
    }
}

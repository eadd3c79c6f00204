package dev.lru.shared;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.invalidation.redis.Deployment;
import dev.lru.invalidation.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.data.redis.RedisConnectionFailureException;

/** A plain store that lives in Redis alone. */
class SharedStoreTest {

    private static final Deployment SHOP = new Deployment();
    private static final String[] SETTINGS = {
        "lru.defaults.transactional=false",
        "lru.caches.marker.transactional=true",
        "lru.caches.idle.expire-after-access=5m"
    };

    private static RedisServer redis;
    private static Sharer first;
    private static LruCache one;
    private static LruCache other;

    @RegisterExtension
    final Deployment deployment = new Deployment();

    record Code(String user, int digits) {}

    @BeforeAll
    static void start() throws IOException {
        redis = SHOP.redis();
        first = Sharer.start(SHOP, redis.port(), SETTINGS);
        one = first.cache("codes");
        other = Sharer.start(SHOP, redis.port(), SETTINGS).cache("codes");
    }

    @AfterAll
    static void stop() throws Exception {
        SHOP.close();
    }

    @BeforeEach
    void beginEmpty() throws IOException {
        one.clear();
        first.cache("idle").clear();
    }

    @Test
    void eachWriteIsSeenAtOnceOnTheOtherInstance() {
        one.put("ann", new Code("ann", 123_456));
        one.put("nobody", null);

        assertThat(other.get("ann", Code.class)).isEqualTo(new Code("ann", 123_456));
        assertThat(((Cache.ValueWrapper) other.retrieve("nobody").join()).get()).isNull();
        assertThat(other.evictIfPresent("ann")).isTrue();
        assertThat(one.evictIfPresent("ann")).isFalse();
        assertThat(one.get("ann")).isNull();
        assertThat(one.getNativeCache().oldestFirst()).isEmpty();
    }

    @Test
    void aClearAndAPredicateTakeOnlyTheirOwn() {
        IntStream.range(0, 300).forEach(key -> one.put(key, key));
        first.cache("idle").put(1, "stays");

        other.evictIf(key -> (int) key % 2 == 0);
        assertThat(IntStream.range(0, 300).filter(key -> one.get(key) != null))
                .hasSize(150)
                .allMatch(key -> key % 2 == 1);
        assertThat(other.invalidate()).isTrue();

        assertThat(one.get(1)).isNull();
        assertThat(first.cache("idle").get(1, String.class)).isEqualTo("stays");
    }

    @Test
    void putIfAbsentHasOneWinnerAcrossInstances() {
        List<CompletableFuture<Long>> wins = Stream.of(one, other, one, other)
                .map(cache -> SharedValuesTest.async(() -> IntStream.range(0, 200)
                        .filter(key -> cache.putIfAbsent(key, "mine") == null)
                        .count()))
                .toList();

        assertThat(wins.stream().mapToLong(CompletableFuture::join).sum()).isEqualTo(200);
    }

    @Test
    void aLoaderRunsOnceAndLosesToAWrite() {
        Rows.reset();
        Rows.Gate gate = Rows.holdNextRead();
        CompletableFuture<String> loading = SharedValuesTest.async(() -> one.get(1, () -> Rows.read(1)));
        gate.awaitReader();
        CompletableFuture<String> waiting = other.retrieve(1, () -> CompletableFuture.completedFuture(Rows.read(1)));
        gate.open();
        assertThat(List.of(loading.join(), waiting.join())).containsOnly("old");
        assertThat(Rows.READS).hasSize(1);

        assertThat(one.get(2, () -> {
                    other.put(2, "put");
                    return "loaded";
                }))
                .isEqualTo("loaded");
        assertThat(one.<Integer, String>getAll(List.of(1, 2, 3, 4), keys -> Map.of(3, keys.toString())))
                .containsExactly(entry(1, "old"), entry(2, "put"), entry(3, "[3, 4]"));
        assertThat(other.get(3, String.class)).isEqualTo("[3, 4]");
        assertThat(other.get(4, () -> "free")).isEqualTo("free");
    }

    @Test
    void aCallerThatCancelsBeforeItsLeaseArrivesFreesTheKey() throws Exception {
        redis.pause();
        try {
            one.retrieve(1, () -> CompletableFuture.completedFuture("cancelled"))
                    .cancel(false);
        } finally {
            redis.resume();
        }
        // This call follows the lease on the same connection.
        one.get(2);

        assertThat(other.retrieve(1, () -> CompletableFuture.completedFuture("loaded")))
                .succeedsWithin(Duration.ofSeconds(20))
                .isEqualTo("cancelled");
    }

    @Test
    void aBulkCallDoesNotQueueAllItsKeysAheadOfTheirTimeLimits() throws Exception {
        List<Integer> keys = IntStream.range(0, 3000).boxed().toList();
        Sharer hasty = Sharer.start(deployment, redis.port(), SETTINGS[0], SETTINGS[1], "lru.redis.timeout=100ms");
        redis.pause();
        try {
            assertThatExceptionOfType(RedisConnectionFailureException.class)
                    .isThrownBy(() -> hasty.cache("codes").getAll(keys, missing -> Map.of()));
            assertThat(hasty.tier().calls()).isLessThan(1000);
        } finally {
            redis.resume();
        }
        // The late leases reach Redis before the instance leaves.
        hasty.instance().close();
    }

    @Test
    void noEvictedEntryComesBackFromAnOldSnapshot() throws IOException {
        RedisServer own = deployment.redis();
        Sharer former = Sharer.start(deployment, own.port(), SETTINGS);
        IntStream.rangeClosed(1, 3).forEach(key -> former.cache("codes").put(key, "used"));
        own.command("SAVE");
        former.cache("codes").clear();
        former.instance().close();

        own.kill();
        own.start();

        assertThat(own.command("KEYS *:p:*")).startsWith("*3");
        assertHasNoUsedCodes(Sharer.start(deployment, own.port(), SETTINGS).cache("codes"));
    }

    @Test
    void norFromALaggingReplicaEvenAfterAFailoverBack() throws IOException {
        RedisServer master = deployment.master();
        Sharer former = Sharer.start(deployment, master.port(), SETTINGS);
        IntStream.rangeClosed(1, 3).forEach(key -> former.cache("codes").put(key, "used"));
        RedisServer replica = deployment.replicaOf(master, "--repl-diskless-sync", "no");
        replica.command("REPLICAOF NO ONE");
        former.cache("codes").clear();
        former.instance().close();

        master.command("REPLICAOF 127.0.0.1 " + replica.port());
        master.awaitReply("INFO replication", "master_link_status:up");
        master.command("REPLICAOF NO ONE");

        for (RedisServer promoted : List.of(replica, master)) {
            assertThat(promoted.command("KEYS *:p:*")).startsWith("*3");
            assertHasNoUsedCodes(
                    Sharer.start(deployment, promoted.port(), SETTINGS).cache("codes"));
        }
    }

    private static void assertHasNoUsedCodes(LruCache codes) {
        assertThat(codes.get(1)).isNull();
        assertThat(codes.evictIfPresent(1)).isFalse();
        assertThat(codes.putIfAbsent(2, "new")).isNull();
        assertThat(codes.get(3, () -> "new")).isEqualTo("new");
        assertThat(codes.get(2, String.class)).isEqualTo("new");
    }

    @Test
    void entriesOutliveALostConnectionALostLedgerAndANewReplica() throws IOException {
        RedisServer master = deployment.master();
        Sharer sharer = Sharer.start(deployment, master.port(), SETTINGS);
        sharer.cache("codes").put(1, "kept");

        deployment.replicaOf(master);
        master.command("CLIENT KILL TYPE normal");
        master.command("DEL {lru:shop}:1:ledger");

        master.awaitReply("EXISTS {lru:shop}:1:ledger", ":1");
        assertThat(sharer.awaitUp().cache("codes").get(1, String.class)).isEqualTo("kept");
    }

    @Test
    void anEntryExpiresAfterAnHourOrItsIdleTime() throws IOException {
        String timeLeft = "EVAL \"return redis.call('TTL', redis.call('KEYS', '*:p:*')[1])\" 0";
        one.put(1, "a");
        assertThat(redis.command(timeLeft)).matches(":3(600|5\\d\\d)");
        one.clear();
        first.cache("idle").put(1, "a");
        redis.command("EVAL \"redis.call('EXPIRE', redis.call('KEYS', '*:p:*')[1], 100)\" 0");

        first.cache("idle").get(1);

        assertThat(redis.command(timeLeft)).matches(":(300|2\\d\\d)");
    }

    @EnableCaching
    static class EarlyUser {
        EarlyUser(LruCacheManager caches) {
            caches.getCache("codes").put("early", "found");
        }
    }

    @Test
    void itWorksWhileBeansAreStillBeingMade() {
        Sharer.start(deployment, redis.port(), EarlyUser.class, SETTINGS);

        assertThat(other.get("early", String.class)).isEqualTo("found");
    }

    @Test
    void whatCannotBeKeptIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> one.put(new Object(), 1))
                .withMessageContaining("no stable form");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> one.put(1, new byte[9 << 20]))
                .withMessageContaining("'codes'");
    }

    @Test
    void callsFailWhileRedisIsAwayAndWorkOnItsReturn() throws IOException {
        RedisServer own = deployment.redis();
        Sharer sharer = Sharer.start(deployment, own.port(), SETTINGS);
        LruCache codes = sharer.cache("codes");
        own.kill();

        Stream.<Runnable>of(
                        () -> codes.get(1),
                        () -> codes.put(1, 1),
                        () -> codes.putIfAbsent(1, 1),
                        () -> codes.evict(1),
                        codes::clear)
                .forEach(call -> assertThatExceptionOfType(RedisConnectionFailureException.class)
                        .isThrownBy(call::run)
                        .withMessageContaining("'codes'"));
        eventually(() -> assertThat(sharer.tier().isUp()).isFalse());
        own.start();

        sharer.awaitUp();
        assertThat(codes.putIfAbsent(1, 1)).isNull();
    }
}

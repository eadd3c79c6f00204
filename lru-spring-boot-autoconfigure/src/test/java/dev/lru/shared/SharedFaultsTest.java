package dev.lru.shared;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruSharedAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.freshness.ledger.Moments;
import dev.lru.invalidation.SharedLedger;
import dev.lru.invalidation.redis.Cable;
import dev.lru.invalidation.redis.Deployment;
import dev.lru.invalidation.redis.RedisServer;
import dev.lru.shared.SharedCounts.Count;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;

/** Each test shares a value, changes its row around a fault, and looks for the old value. */
class SharedFaultsTest {

    private static final String HASTY = "lru.redis.max-staleness=1500ms";

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @BeforeEach
    void resetRows() {
        Rows.reset();
    }

    @Test
    void aCleanRestartOfTheOnlyInstanceIsWarm() throws IOException {
        RedisServer redis = deployment.redis();
        Sharer former = Sharer.start(deployment, redis.port());
        former.catalogue().title(1);
        former.catalogue().title(2);
        former.catalogue().rename(2, "new");
        former.instance().close();

        Sharer next = Sharer.start(deployment, redis.port());

        assertThat(List.of(next.catalogue().title(1), next.catalogue().title(2)))
                .containsExactly("old", "new");
        assertThat(Rows.READS).containsExactly(1, 2, 2);
    }

    @Test
    void anOldSnapshotRevivesNothing() throws IOException {
        RedisServer redis = deployment.redis();
        Sharer former = sharing(Sharer.start(deployment, redis.port()));
        redis.command("SAVE");
        former.catalogue().rename(1, "new");
        former.instance().close();
        redis.kill();
        redis.start();
        assertThat(redis.command("DBSIZE")).isEqualTo(":2");

        assertThat(Sharer.start(deployment, redis.port()).catalogue().title(1)).isEqualTo("new");
    }

    @Test
    void aLostLedgerVoidsItsValuesAndSharingGoesOn() throws IOException {
        RedisServer redis = deployment.redis();
        Sharer one = sharing(Sharer.start(deployment, redis.port()));
        one.catalogue().rename(1, "new");
        one.settle();

        assertThat(redis.command("DEL {lru:shop}:1:ledger")).isEqualTo(":1");

        assertThat(one.catalogue().title(1)).isEqualTo("new");
        assertSharesAgain(one);
    }

    @Test
    void aFullRedisStillRecordsWrites() throws IOException {
        RedisServer redis = deployment.redis();
        Sharer one = sharing(Sharer.start(deployment, redis.port()));
        redis.command("CONFIG SET maxmemory 1");

        one.catalogue().renameAndPut(1, "new");
        one.catalogue().title(2);
        one.settle();
        one.forget();

        assertThat(one.catalogue().title(1)).isEqualTo("new");
        assertThat(redis.command("DBSIZE")).isEqualTo(":2");
        assertThat(one.tier().voids()).isZero();
    }

    @Test
    void aSentinelsPromotionOfALaggingReplicaRevivesNothing() throws IOException {
        RedisServer former = deployment.master();
        RedisServer promoted = deployment.replicaOf(former);
        RedisServer sentinel = deployment.redis("--sentinel", "monitor", "main", "127.0.0.1", "" + former.port(), "1");
        Sharer one = sharing(Sharer.start(
                deployment,
                former.port(),
                HASTY,
                "spring.data.redis.sentinel.master=main",
                "spring.data.redis.sentinel.nodes=" + sentinel.address()));
        promoted.awaitReply("DBSIZE", ":2");
        sentinel.command("SENTINEL REMOVE main");
        promoted.command("REPLICAOF NO ONE");
        one.catalogue().rename(1, "new");

        sentinel.command("SENTINEL MONITOR main 127.0.0.1 " + promoted.port() + " 1");

        promoted.awaitReply("CLIENT LIST", "cmd=evalsha");
        assertSharesAgain(one);
        assertThat(one.catalogue().title(1)).isEqualTo("new");
    }

    @Test
    void aClusterKeepsTheValuesWithTheChannelAndItsFailoverRevivesNothing() throws IOException {
        RedisServer former = deployment.clusterNode();
        RedisServer promoted = deployment.clusterNode();
        former.command("CONFIG SET repl-diskless-sync no");
        former.command("CLUSTER ADDSLOTSRANGE 0 16383");
        String id = lastLine(former.command("CLUSTER MYID"));
        promoted.command(
                "CLUSTER MEET 127.0.0.1 " + former.port() + " " + lastLine(former.command("CONFIG GET cluster-port")));
        promoted.awaitReply("CLUSTER REPLICATE " + id, "+OK");
        former.awaitReply("CLUSTER INFO", "cluster_state:ok");
        Sharer one = sharing(Sharer.start(
                deployment, promoted.port(), HASTY, "spring.data.redis.cluster.nodes=" + promoted.address()));
        assertSharesAgain(one);
        promoted.awaitReply("DBSIZE", ":3");
        // From here on the replica lags.
        promoted.command("CONFIG SET masterauth wrong");
        promoted.command("CLIENT KILL TYPE master");
        one.catalogue().rename(1, "new");
        one.settle();

        promoted.command("CLUSTER FAILOVER TAKEOVER");
        former.kill();

        eventually(() -> assertThat(one.tier().voids()).isPositive());
        assertSharesAgain(one);
        assertThat(one.catalogue().title(1)).isEqualTo("new");
    }

    private static String lastLine(String reply) {
        return reply.substring(reply.lastIndexOf('\n') + 1);
    }

    @Test
    void anInstanceThatDiesWithAnEvictUnsentVoidsTheValuesForOneThatNeverHeardIt() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        Sharer dying = sharing(Sharer.start(deployment, cable.port(), HASTY));
        cable.close();
        dying.catalogue().rename(1, "new");

        Sharer next = Sharer.start(deployment, redis.port(), HASTY);

        eventually(() -> assertThat(next.catalogue().title(1)).isEqualTo("new"));
    }

    @Test
    void aLoaderThatDiesFreesItsKey() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        Sharer dying = Sharer.start(deployment, cable.port(), HASTY);
        Sharer other = Sharer.start(deployment, redis.port(), HASTY);
        Rows.Gate gate = Rows.holdNextRead();
        deployment.own(gate::open);
        SharedValuesTest.async(() -> dying.catalogue().titleOnce(1));
        gate.awaitReader();

        cable.close();

        assertThat(SharedValuesTest.async(() -> other.catalogue().titleOnce(1))).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void aValueFromAHeapThatHasNotHeardOfAWriteIsNotShared() throws IOException {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        Sharer deaf = sharing(Sharer.start(deployment, cable.port()));
        Sharer writer = Sharer.start(deployment, redis.port());
        cable.cutSubscription();
        writer.catalogue().rename(1, "new");
        writer.settle();

        assertThat(deaf.catalogue().page(1)).isEqualTo("<old>");
        deaf.settle();

        assertThat(writer.catalogue().page(1)).isEqualTo("<new>");
    }

    @Test
    void aWriterFetchesNothingThatAPeerDerivedBeforeItHeardOfTheWrite() throws IOException {
        RedisServer redis = deployment.redis();
        Sharer peer = sharing(Sharer.start(deployment, redis.port()));
        Sharer writer = Sharer.start(deployment, redis.port(), SlowSender.class);
        CompletableFuture<Void> sent = new CompletableFuture<>();
        deployment.own(() -> sent.complete(null));
        writer.bean(SlowSender.class).mayAnnounce = sent;

        writer.catalogue().rename(1, "new");
        long written = Position.of(writer.sendEmptyStep().join()).clock();
        // Any later message takes the peer's position past the write.
        peer.settle();
        Timeline heard = peer.tier().membership.timeline;
        eventually(() -> assertThat(heard.at(Moments.now()).clock()).isGreaterThan(written));
        assertThat(peer.catalogue().page(1)).isEqualTo("<old>");
        peer.settle();

        assertThat(writer.catalogue().page(1)).isEqualTo("<new>");
    }

    @Import(Catalogue.class)
    static class SlowSender {

        volatile CompletableFuture<Void> mayAnnounce = CompletableFuture.completedFuture(null);

        @Bean
        @Primary
        SharedLedger slowLedger(SharedTier tier) {
            return (SharedLedger) new ProxyFactory(SharedLedger.class, (MethodInterceptor) call -> {
                        if (call.getMethod().getName().equals("announce")) {
                            mayAnnounce.join();
                        }
                        return call.getMethod().invoke(tier, call.getArguments());
                    })
                    .getProxy();
        }
    }

    @Test
    void afterAFewTimeOutsCallsGoStraightToTheMethodUntilRedisIsBack() throws Exception {
        RedisServer redis = deployment.redis();
        Sharer one = Sharer.start(deployment, redis.port(), "lru.redis.timeout=100ms");
        redis.pause();
        try {
            IntStream.range(0, 10)
                    .forEach(id -> assertThat(one.catalogue().title(id)).isEqualTo("old"));
            assertThat(one.tier().failures()).isEqualTo(3);
            assertThat(one.tier().isUp()).isFalse();
        } finally {
            redis.resume();
        }
        assertSharesAgain(one);
    }

    @Test
    void oneLateRoundTripDoesNotTurnRedisOffHoweverManyKeysItHas() throws Exception {
        RedisServer redis = deployment.redis();
        Sharer one = Sharer.start(deployment, redis.port(), "lru.redis.timeout=100ms");
        redis.pause();
        try {
            assertThat(one.catalogue().titles(List.of(1, 2, 3, 4, 5))).hasSize(5);

            assertThat(one.tier().failures()).isEqualTo(5);
            assertThat(one.tier().isUp()).isTrue();
        } finally {
            redis.resume();
        }
    }

    @Test
    void theManualsAclIsEnough() throws IOException {
        RedisServer redis = deployment.redis();
        String manual = Files.readString(Path.of("../docs/shared.md"));
        String rule = manual.substring(manual.indexOf("ACL SETUSER")).split("```", 2)[0];
        assertThat(redis.command(rule.replace('\n', ' '))).isEqualTo("+OK");
        Sharer one = Sharer.start(
                deployment,
                redis.port(),
                "spring.data.redis.username=shop",
                "spring.data.redis.password=password",
                "spring.data.redis.database=1",
                "lru.caches.codes.transactional=false");

        assertSharesAgain(one);
        one.catalogue().rename(1, "new");
        one.cache("codes").get(1, () -> "code");
        assertThat(one.cache("codes").invalidate()).isTrue();
        one.settle();

        assertThat(redis.command("ACL LOG")).doesNotContain("lua").doesNotContain("evalsha");
        assertThat(one.tier().voids()).isZero();
    }

    @Test
    void startUpStopsWithoutASecretOrTheLink() throws IOException {
        RedisServer redis = deployment.redis();
        assertThatThrownBy(() -> Sharer.start(deployment, redis.port(), "lru.redis.secret="))
                .hasStackTraceContaining("openssl rand -base64 32");
        new ApplicationContextRunner()
                .withUserConfiguration(Unlinked.class)
                .withPropertyValues("lru.defaults.shared=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("lru.redis.enabled=true"))
                .withPropertyValues("lru.redis.enabled=false")
                .run(context -> assertThat(context.getBean(LruCacheManager.class)
                                .getCache("codes")
                                .putIfAbsent(1, 1))
                        .isNull());
    }

    @EnableCaching
    @ImportAutoConfiguration({LruAutoConfiguration.class, LruSharedAutoConfiguration.class})
    static class Unlinked {}

    private static Sharer sharing(Sharer sharer) {
        assertShares(sharer, 1);
        return sharer;
    }

    private static void assertSharesAgain(Sharer sharer) {
        assertShares(sharer, 9);
    }

    /** A hasty instance on a busy machine may be out of touch at the first try. */
    private static void assertShares(Sharer sharer, int id) {
        long hits = sharer.count("books", Count.HITS);
        eventually(() -> {
            sharer.forget();
            sharer.catalogue().title(id);
            assertThat(sharer.count("books", Count.HITS)).isGreaterThan(hits);
        });
    }
}

package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.PATIENT;
import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.LinkEvent;
import dev.lru.invalidation.SampleKeys;
import dev.lru.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class WhatTravelsTest {

    @RegisterExtension
    final Deployment deployment = new Deployment();

    private RedisServer redis;
    private Instance reader;

    @BeforeEach
    void startReader() throws IOException {
        redis = deployment.redis();
        reader = join();
    }

    @Test
    void anEvictAndAPutDropThatKeyOfThatCacheElsewhere() {
        Instance writer = join();
        reader.fill("a", "b", "c").cache("authors").get("a", () -> "kept");

        writer.books().evict("a");
        writer.books().put("c", "new");
        writer.awaitDeliveryTo(reader);
        reader.awaitDeliveryTo(writer);

        assertThat(reader.keys()).containsExactly("b");
        assertThat(reader.cache("authors").get("a", String.class)).isEqualTo("kept");
        assertThat(writer.books().get("c", String.class)).isEqualTo("new");
    }

    @Test
    void aClearAPredicateAndAnUnstableKeyEachClearThatCacheElsewhere() {
        Instance writer = join();
        reader.cache("authors").get("a", () -> "kept");
        List<Runnable> writes = List.of(
                () -> writer.books().clear(),
                () -> writer.books().evictIf("a"::equals),
                () -> writer.books().evict(new Object()));

        for (Runnable write : writes) {
            reader.fill("a", "b");
            write.run();
            reader.awaitKeys();
        }

        assertThat(reader.cache("authors").get("a", String.class)).isEqualTo("kept");
        assertThat(writer.link().count(LinkEvent.UNSTABLE_KEY)).isOne();
    }

    @Test
    void fillsCapacityEvictionsAndExpiriesSendNothing() {
        Instance other = deployment.join(
                redis.port(), PATIENT, "lru.caches.books.capacity=2", "lru.caches.books.expire-after-write=50ms");
        reader.fill("a", "b", "c");

        other.fill("a", "b", "c").awaitKeys();
        other.awaitDeliveryTo(reader);

        assertThat(reader.keys()).containsExactly("a", "b", "c");
    }

    @Test
    void anEvictBeatsALoadRunningElsewhere() {
        Instance writer = join();
        CompletableFuture<String> beaten = new CompletableFuture<>();
        CompletableFuture<String> spared = new CompletableFuture<>();
        CompletableFuture<String> result = reader.books().retrieve("a", () -> beaten);
        reader.books().retrieve("b", () -> spared);

        writer.books().evict("a");
        writer.awaitDeliveryTo(reader);
        beaten.complete("old");
        spared.complete("fresh");

        assertThat(result).isCompletedWithValue("old");
        assertThat(reader.keys()).containsExactly("b");
    }

    @Test
    void anEvictInATransactionTravelsAtOnceAndAgainAtItsEnd() {
        Instance writer = joinWithStock("commits");
        Stock stock = writer.context().getBean(Stock.class);
        var transactions = new TransactionTemplate(writer.context().getBean(PlatformTransactionManager.class));
        reader.fill(1, 2);

        transactions.executeWithoutResult(status -> {
            stock.update(1);
            status.setRollbackOnly();
        });
        transactions.executeWithoutResult(status -> {
            stock.update(2);
            CompletableFuture.runAsync(() -> writer.awaitDeliveryTo(reader)).join();
            assertThat(reader.keys()).isEmpty();
            CompletableFuture.runAsync(() -> reader.fill(2, 3)).join();
        });

        reader.awaitKeys(3);
    }

    @Test
    void anOlderSnapshotIsNotCachedThoughTheEvictCameBeforeTheCacheWasMade() {
        Instance writer = joinWithStock("snapshots");
        Instance slow = joinWithStock("snapshots");
        Stock stock = slow.context().getBean(Stock.class);
        var transactions = new TransactionTemplate(slow.context().getBean(PlatformTransactionManager.class));
        transactions.setIsolationLevel(TransactionTemplate.ISOLATION_REPEATABLE_READ);

        transactions.executeWithoutResult(status -> {
            stock.storedVersion(1);
            CompletableFuture.runAsync(() -> {
                        writer.context().getBean(Stock.class).update(1);
                        writer.awaitDeliveryTo(slow);
                    })
                    .join();
            assertThat(stock.version(1)).isZero();
        });

        assertThat(stock.version(1)).isOne();
    }

    @Test
    void noKeyValueOrCacheNameIsOnTheWire() throws IOException {
        Cable cable = deployment.cableTo(redis);
        Instance writer = deployment.join(cable.port(), PATIENT);
        reader.fill("private key");

        writer.books().put("private key", "private value");
        reader.awaitKeys();

        assertThat(cable.sent()).contains("PUBLISH").doesNotContain("private", "books", "java.lang");
    }

    @Test
    void applicationsWithOtherNamesAreApartUnlessTheyNameOneChannel() {
        Instance stranger = deployment.join(redis.port(), PATIENT, "spring.application.name=billing");
        Instance partner = deployment.join(
                redis.port(),
                PATIENT,
                "spring.application.name=billing",
                "lru.redis.channel=" + reader.link().channel());
        reader.fill("a", "b");

        stranger.books().evict("a");
        eventually(() -> assertThat(stranger.link().count(LinkEvent.KEY_SENT)).isOne());
        partner.books().evict("b");

        reader.awaitKeys("a");
        assertThat(stranger.link().peers()).isZero();
    }

    @Test
    void instancesThatJoinAndLeaveEmptyNobody() {
        reader.fill("a", "b").books().evict("written before the other started");
        Instance late = join().fill("a", "b");
        reader.awaitDeliveryTo(late);
        assertThat(late.keys()).containsExactly("a", "b");
        eventually(() -> assertThat(reader.link().peers()).isOne());

        late.books().evict("a");
        late.close();

        eventually(() -> assertThat(reader.link().peers()).isZero());
        assertThat(reader.keys()).containsExactly("b");
    }

    @Test
    void keysOfEveryKindEvictExactlyFromAnotherJvm(@TempDir Path directory) throws Exception {
        reader.fill(SampleKeys.variant(0).toArray()).fill(SampleKeys.variant(1).toArray());
        Path output = directory.resolve("output.txt");
        List<String> abroad = List.of("-Duser.timezone=Pacific/Auckland", "-Duser.language=tr");
        Process other = Jvm.command(OtherJvm.class, abroad, "" + redis.port())
                .redirectOutput(output.toFile())
                .start();
        deployment.own(other::destroyForcibly);

        assertThat(other.waitFor(3, TimeUnit.MINUTES)).isTrue();
        assertThat(other.exitValue()).as(Files.readString(output)).isZero();
        reader.awaitKeys(SampleKeys.variant(1).toArray());
    }

    private Instance join() {
        return deployment.join(redis.port(), PATIENT);
    }

    private Instance joinWithStock(String database) {
        return deployment
                .start(redis.port(), List.of(Stock.Beans.class), PATIENT, "stock.database=" + database)
                .awaitUp();
    }

    static final class OtherJvm {

        public static void main(String[] arguments) {
            try (Instance writer = Instance.start(Integer.parseInt(arguments[0]), List.of(), PATIENT)) {
                SampleKeys.variant(0).forEach(writer.awaitUp().books()::evict);
            }
        }
    }
}

package dev.lru.shared;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.fail;

import dev.lru.actuate.LruEndpoint;
import dev.lru.actuate.SharedSection;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruEndpointAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.inspect.Inspection;
import dev.lru.freshness.ledger.Labels;
import dev.lru.invalidation.redis.Deployment;
import dev.lru.invalidation.redis.Instance;
import dev.lru.invalidation.redis.RedisServer;
import dev.lru.metrics.SharedMeterBinder;
import dev.lru.shared.SharedCounts.Count;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.Cache;
import org.springframework.context.annotation.Import;

/** Two instances on a Redis that never fails. */
class SharedValuesTest {

    private static final Deployment SHOP = new Deployment();
    private static final String[] SETTINGS = {
        "lru.defaults.max-load-wait=30s", "spring.data.redis.database=3", "lru.caches.lists.copy=true"
    };

    private static RedisServer redis;
    private static Sharer one;
    private static Sharer other;

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @BeforeAll
    static void start() throws IOException {
        redis = SHOP.redis();
        one = Sharer.start(SHOP, redis.port(), SETTINGS);
        other = Sharer.start(SHOP, redis.port(), SETTINGS);
    }

    @AfterAll
    static void stop() throws Exception {
        SHOP.close();
    }

    @BeforeEach
    void beginEmpty() {
        Stream.of("books", "pages", "brief").forEach(name -> one.cache(name).clear());
        one.settle(other);
        other.settle(one);
        Rows.reset();
    }

    @Test
    void aValueIsLoadedOnceForAllInstancesAndForOneThatStartsLater() {
        assertThat(one.catalogue().title(1)).isEqualTo("old");
        assertThat(one.catalogue().title(77)).isNull();
        one.settle();

        assertThat(other.catalogue().title(1)).isEqualTo("old");
        assertThat(other.cache("books").get(77).get()).isNull();
        Sharer late = Sharer.start(deployment, redis.port(), SETTINGS);
        assertThat(late.catalogue().title(1)).isEqualTo("old");
        assertThat(late.catalogue().title(1)).isEqualTo("old");

        assertThat(Rows.READS).containsExactly(1, 77);
        assertThat(late.count("books", Count.HITS)).isOne();
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        late.bean(SharedMeterBinder.class).bindTo(meters);
        assertThat(meters.get("lru.shared.gets")
                        .tags("cache", "books", "result", "hit")
                        .functionCounter()
                        .count())
                .isOne();
        assertThat(late.bean(SharedSection.class).describe().toString()).contains("state=up", "name=books", "hits=1");
    }

    @Test
    void aHitFromRedisIsCountedApartAndIsNoLoad() {
        one.catalogue().titles(List.of(1, 2));
        one.settle();
        Sharer late = Sharer.start(
                deployment,
                redis.port(),
                Watched.class,
                "spring.data.redis.database=3",
                "management.endpoints.web.exposure.include=lru");

        late.catalogue().title(1);
        late.catalogue().title(1);
        late.cache("books").get(2);
        late.catalogue().title(3);

        assertThat(late.bean(LruEndpoint.class).caches().toString())
                .containsPattern("name=books,[^}]* hits=1, misses=3, [^}]* sharedHits=2, [^}]* loads=1,");
    }

    @ImportAutoConfiguration({LruDiagnosticsAutoConfiguration.class, LruEndpointAutoConfiguration.class})
    @Import(Catalogue.class)
    static class Watched {}

    @Test
    void underCopyAFetchedValueIsItsCallersOwn() {
        one.cache("lists").put(1, new ArrayList<>(List.of("a")));
        one.cache("lists").put(2, new ArrayList<>(List.of("a")));
        one.settle(other);

        other.cache("lists").get(1, List.class).clear();
        other.cache("lists").<List<?>>get(2, List::of).clear();

        assertThat(other.cache("lists").get(1).get()).isEqualTo(List.of("a"));
        assertThat(other.cache("lists").get(2).get()).isEqualTo(List.of("a"));
    }

    @Test
    void theWriterNeverFetchesWhatItHasJustEvicted() {
        for (int round = 0; round < 200; round++) {
            one.catalogue().rename(1, "title " + round);
            assertThat(one.catalogue().page(1)).isEqualTo("<title " + round + ">");
        }
    }

    @Test
    void aPutIsSharedAndALoadAfterAnEvictToo() {
        one.catalogue().renameAndPut(1, "put");
        one.catalogue().rename(2, "new");
        one.settle(other);
        assertThat(other.catalogue().title(1)).isEqualTo("put");
        assertThat(other.catalogue().title(2)).isEqualTo("new");
        other.settle();

        assertThat(one.catalogue().title(2)).isEqualTo("new");
        assertThat(Rows.READS).containsExactly(2);
    }

    @Test
    void eachKindOfWriteReachesValuesThatNoInstanceHolds() {
        List<Runnable> writes = List.of(
                () -> other.cache("books").evict(1),
                () -> other.cache("books").clear(),
                () -> other.cache("books").evictIf(key -> key.equals(1)),
                () -> other.bean(LruCacheManager.class).evictTag("book1"));
        for (Runnable write : writes) {
            String title = "title " + writes.indexOf(write);
            one.catalogue().page(1);
            one.settle();
            one.forget();
            Rows.TITLES.put(1, title);

            write.run();

            assertThat(other.catalogue().page(1)).isEqualTo("<" + title + ">");
            other.settle(one);
            assertThat(one.catalogue().page(1)).isEqualTo("<" + title + ">");
        }
    }

    @Test
    void aFetchedValueGoesWithACacheThatItsInstanceHasNeverUsed() {
        Sharer late = Sharer.start(deployment, redis.port(), SETTINGS);
        one.cache("unlisted");
        one.catalogue().pageOver("key", 1);
        one.settle();
        assertThat(late.catalogue().pageOver("key", 1)).isEqualTo("<old>");
        assertThat(late.bean(LruCacheManager.class).findCache("unlisted")).isNull();

        Rows.TITLES.put(1, "new");
        one.cache("unlisted").evict("key");
        one.settle(late);

        assertThat(late.catalogue().pageOver("key", 1)).isEqualTo("<new>");
    }

    @Test
    void aFetchedValueGoesWithAKeyThatHasNoStableForm() {
        one.cache("unlisted");
        other.cache("unlisted");
        Catalogue.Unstable.hash = 1;
        one.catalogue().pageOverAnUnstableKey(1);
        one.settle();
        Catalogue.Unstable.hash = 2;
        assertThat(other.catalogue().pageOverAnUnstableKey(1)).isEqualTo("<old>");
        assertThat(Rows.READS).hasSize(1);

        Rows.TITLES.put(1, "new");
        other.cache("unlisted").evict(new Catalogue.Unstable());

        assertThat(other.catalogue().pageOverAnUnstableKey(1)).isEqualTo("<new>");
        assertThat(one.count("unlisted", Count.UNFIT_KEYS)).isPositive();
    }

    @Test
    void aLoadThatAnotherInstancesWriteOvertakesIsNotShared() {
        Rows.Gate gate = Rows.holdNextRead();
        CompletableFuture<String> slow = async(() -> one.catalogue().title(1));
        gate.awaitReader();
        other.catalogue().rename(1, "new");

        assertThat(other.catalogue().title(1)).isEqualTo("new");
        gate.open();
        assertThat(slow.join()).isEqualTo("old");
        one.settle();
        other.forget();
        assertThat(other.catalogue().title(1)).isEqualTo("new");
    }

    @Test
    void callersOnTwoInstancesShareOneLoad() {
        List<Supplier<Object>> callers = List.of(
                () -> other.catalogue().title(1),
                () -> other.catalogue().titleOnce(1),
                () -> other.catalogue().titleLater(1).block(),
                () -> other.catalogue().titles(List.of(1)).get(1));
        for (Supplier<Object> caller : callers) {
            beginEmpty();
            long waits = other.count("books", Count.WAITS);
            Rows.Gate gate = Rows.holdNextRead();
            CompletableFuture<String> first = async(() -> one.catalogue().title(1));
            gate.awaitReader();
            CompletableFuture<Object> second = async(caller);
            eventually(() -> assertThat(other.count("books", Count.WAITS)).isGreaterThan(waits));

            gate.open();

            assertThat(List.of(first.join(), second.join())).containsOnly("old");
            assertThat(Rows.READS).containsExactly(1);
        }
    }

    @Test
    void aBulkCallThatWaitsForAnotherInstanceAsksAfterOneKeyAtATime() throws IOException {
        List<Integer> keys = IntStream.range(0, 500).boxed().toList();
        Rows.Gate gate = Rows.holdNextRead();
        deployment.own(gate::open);
        CompletableFuture<Map<Integer, String>> loading =
                async(() -> one.cache("books").getAll(keys, missing -> {
                    String title = Rows.read(1);
                    return missing.stream().collect(Collectors.toMap(key -> key, key -> title));
                }));
        gate.awaitReader();
        long waits = other.count("books", Count.WAITS);
        CompletableFuture<Map<Integer, String>> waiting =
                async(() -> other.cache("books").getAll(keys, missing -> Map.of()));
        eventually(() -> assertThat(other.count("books", Count.WAITS)).isEqualTo(waits + keys.size()));
        Set<String> asked = new HashSet<>();

        // Each lookup of a key is one GET.
        try (Socket monitor = new Socket(InetAddress.getByName("127.0.0.1"), redis.port())) {
            monitor.getOutputStream().write("MONITOR\r\n".getBytes(StandardCharsets.US_ASCII));
            new BufferedReader(new InputStreamReader(monitor.getInputStream(), StandardCharsets.ISO_8859_1))
                    .lines()
                    .filter(line -> line.contains("lua] \"GET\""))
                    .limit(5)
                    .forEach(line -> asked.add(line.substring(line.indexOf("GET"))));
        }
        gate.open();

        assertThat(asked).hasSize(1);
        assertThat(waiting.join()).isEqualTo(loading.join()).hasSameSizeAs(keys);
    }

    @Test
    void aLoadThatFailsOrIsCancelledFreesItsKey() {
        assertThatIllegalStateException()
                .isThrownBy(() -> one.catalogue().any(1, () -> {
                    throw new IllegalStateException();
                }));
        one.catalogue().titleLater(2).subscribe().dispose();
        one.settle();

        assertThat(other.catalogue().titleOnce(1)).isEqualTo("old");
        assertThat(async(() -> other.catalogue().titleOnce(2))).succeedsWithin(Duration.ofSeconds(20));
        assertThat(async(() -> one.catalogue().titleLater(2).block())).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void aBulkCallTakesOneRoundTripToReadAndOneToWrite() {
        AtomicInteger next = new AtomicInteger(1000);

        // A heartbeat may come between, so new keys are tried until none does.
        eventually(() -> {
            List<Integer> keys = Stream.generate(next::incrementAndGet).limit(5).toList();
            long before = other.tier().calls();
            other.catalogue().titles(keys);
            assertThat(other.tier().calls() - before).isEqualTo(2);
        });
    }

    @Test
    void bulkCallsShareEachKey() {
        // Each instance learns from its own method how a key with no row is shown.
        other.catalogue().titles(List.of(88));
        Rows.READS.clear();
        one.catalogue().titles(List.of(1, 2, 77));
        one.settle();
        other.settle();

        assertThat(other.catalogue().titles(List.of(4, 1, 3, 2, 77))).containsOnlyKeys(1, 2, 3, 4);

        other.settle();
        assertThat(one.catalogue().titlesLater(List.of(3, 4)).block()).hasSize(2);
        assertThat(other.cache("books").getAll(List.of(5, 6), keys -> Map.of(5, "five", 6, "six")))
                .hasSize(2);
        other.settle();
        assertThat(one.cache("books").<Integer, String>getAll(List.of(5, 6, 7), keys -> Map.of(7, keys.toString())))
                .containsExactly(entry(5, "five"), entry(6, "six"), entry(7, "[7]"));
        assertThat(Rows.READS).containsExactly(List.of(1, 2, 77), List.of(4, 3));
    }

    @Test
    void oneRoundTripFetchesOnlyWhatRedisCanGiveWithoutStalling() {
        List<Integer> keys = IntStream.range(0, 7).boxed().toList();
        for (int key : keys) {
            one.catalogue().any(key, () -> new byte[5 << 20]);
            one.settle();
        }

        // A heartbeat may split the keys between two round trips.
        eventually(() -> {
            other.forget();
            assertThat(other.cache("books").getAll(keys, missing -> Map.of())).hasSize(4);
        });
    }

    @Test
    void asynchronousMethodsShareAndStayOnTheirCallersThread() {
        String thread = Thread.currentThread().getName();
        for (Sharer each : List.of(one, other)) {
            assertThat(each.catalogue().titleLater(1).block()).isEqualTo("old");
            assertThat(each.catalogue().titleOnceLater(2, thread).block()).isEqualTo("old");
            assertThat(each.catalogue().titleInFuture(3, thread).join()).isEqualTo("old");
            assertThat(each.cache("books")
                            .retrieve(4, () -> async(() -> Rows.read(4)))
                            .join())
                    .isEqualTo("old");
            each.settle();
        }
        other.forget();

        assertThat(((Cache.ValueWrapper) other.cache("books").retrieve(1).join()).get())
                .isEqualTo("old");
        assertThat(Rows.READS).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aReactiveCallReturnsWhileRedisIsSilent() throws Exception {
        redis.pause();
        CompletableFuture<String> plain;
        CompletableFuture<String> once;
        try {
            plain = one.catalogue().titleLater(1).toFuture();
            once = one.catalogue()
                    .titleOnceLater(2, Thread.currentThread().getName())
                    .toFuture();
            assertThat(Rows.READS).isEmpty();
        } finally {
            redis.resume();
        }
        assertThat(List.of(plain.join(), once.join())).containsOnly("old");
    }

    @Test
    void aFetchedValueKeepsItsRemainingLifetimeAndEveryKeyExpires() throws IOException {
        one.catalogue().brief(1);
        one.catalogue().title(2);
        one.settle();
        // As if nine of its ten minutes had passed.
        inDatabase("EVAL \"for _, key in ipairs(redis.call('KEYS', '*:v:*')) do"
                + " if redis.call('TTL', key) <= 600 then redis.call('EXPIRE', key, 60) end end\" 0");

        other.catalogue().brief(1);

        assertThat(Rows.READS).containsExactly(1, 2);
        assertThat(Duration.ofNanos(Inspection.of(other.cache("brief").getNativeCache())
                        .inspect(1)
                        .nanosLeft()))
                .isBetween(Duration.ofSeconds(20), Duration.ofSeconds(60));
        assertThat(redis.command("INFO keyspace"))
                .containsPattern("db3:keys=(\\d+),expires=\\1,")
                .doesNotContain("db0");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anUnfitValueStaysLocalAndIsLoggedOnce(CapturedOutput output) {
        long before = one.count("books", Count.UNFIT_VALUES);
        one.catalogue().any(1, () -> new byte[9 << 20]);
        one.catalogue().any(2, () -> new byte[10 << 20]);
        one.catalogue().any(1, () -> fail("was a local hit"));
        one.settle();

        assertThat(other.catalogue().any(1, () -> "own")).isEqualTo("own");
        assertThat(one.count("books", Count.UNFIT_VALUES) - before).isEqualTo(2);
        assertThat(output).containsOnlyOnce("keeps a value of type");
    }

    @Test
    void redisSeesNoTextAndADamagedValueIsAMiss() throws IOException {
        one.catalogue().any(1, () -> "a private text");
        one.settle();
        String each = "EVAL \"for _, key in ipairs(redis.call('KEYS', '*:v:*')) do %s end return 'none'\" 0";
        assertThat(inDatabase(each.formatted("if string.find(redis.call('GET', key), 'private') then return key end")))
                .endsWith("none");

        inDatabase(each.formatted("redis.call('APPEND', key, 'x')"));

        assertThat(other.catalogue().any(1, () -> "own")).isEqualTo("own");
        assertThat(other.count("books", Count.UNREADABLE)).isPositive();
    }

    @Test
    void theWritesOfAnInstanceThatSharesNothingAreRecordedForIt() {
        Instance former = deployment
                .start(redis.port(), List.of(Catalogue.class), "lru.redis.max-staleness=1h")
                .awaitUp();
        one.catalogue().title(1);
        one.settle();

        former.context().getBean(Catalogue.class).rename(1, "new");
        former.awaitDeliveryTo(one.instance());

        assertThat(one.catalogue().title(1)).isEqualTo("new");
    }

    @Test
    void theLedgerStaysBoundedAndNeverForgetsInAValuesFavour() throws IOException {
        one.catalogue().title(1);
        one.settle();
        one.catalogue().rename(1, "new");
        one.settle(other);
        for (int batch = 0; batch < 8; batch++) {
            for (long label = 0; label < 50_000; label++) {
                one.tier().recordOwn(Labels.of(7, batch * 50_000L + label));
            }
            one.settle();
        }

        assertThat(Integer.parseInt(inDatabase("HLEN {lru:shop}:1:ledger").replaceAll("(?s).*:", "")))
                .isLessThan(280_000);
        assertThat(other.catalogue().title(1)).isEqualTo("new");
    }

    private static String inDatabase(String command) throws IOException {
        return redis.command("SELECT 3\r\n" + command);
    }

    static <T> CompletableFuture<T> async(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}

package dev.lru.annotation;

import static dev.lru.freshness.Work.start;
import static dev.lru.freshness.Work.until;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Shop.Kind;
import dev.lru.core.internal.Engines;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** A value that was computed from cached values goes when one of them is evicted, replaced or cleared. */
class DerivedValueTest extends Shops {

    private static final Ask INNER = Ask.of("inner");
    private static final Ask OUTER = Ask.of("outer");

    /** The ways to write the price with the key 1. */
    enum Write {
        ANNOTATED_EVICT(shop -> shop.prices.evict(1)),
        ANNOTATED_PUT(shop -> shop.prices.put(Ask.of(1), () -> "new")),
        ANNOTATED_CLEAR(shop -> shop.prices.clear()),
        REACTIVE_EVICT(shop -> shop.prices.evictLater(1).block()),
        EVICT(shop -> shop.cache("prices").evict(1)),
        PUT(shop -> shop.cache("prices").put(1, "new")),
        PREDICATE(shop -> shop.cache("prices").evictIf(key -> key.equals(1))),
        NATIVE_REMOVE(shop -> shop.lru("prices").remove(1)),
        NATIVE_PUT(shop -> shop.lru("prices").put(1, "new")),
        NATIVE_CLEAR(shop -> shop.lru("prices").clear());

        final Consumer<Shop> action;

        Write(Consumer<Shop> action) {
            this.action = action;
        }
    }

    static Stream<Arguments> kindsAndForms() {
        return pairs(Kind.values(), Form.values());
    }

    static Stream<Arguments> kindsAndReactiveForms() {
        return pairs(Kind.values(), Form.REACTIVE);
    }

    private static String label(Shop shop, int id, String row) {
        return shop.prices.label(id, () -> shop.prices.price(id, () -> row));
    }

    private static String page(Shop shop, int id, String row) {
        return shop.prices.page(id, () -> label(shop, id, row));
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void everyFormGoesWithEveryFormThatItRead(Kind kind, Form outer) {
        for (Form inner : Form.values()) {
            assertOuterFollowsInner(
                    shop(kind), outer, inner, (shop, row) -> inner.call(shop, INNER, () -> Mono.just(row)));
        }
    }

    @ParameterizedTest
    @MethodSource("kindsAndReactiveForms")
    void aReactiveChainIsFollowedAcrossThreads(Kind kind, Form outer) {
        for (Form inner : Form.REACTIVE) {
            assertOuterFollowsInner(
                    shop(kind),
                    outer,
                    inner,
                    (shop, row) -> Mono.just(row)
                            .publishOn(Schedulers.parallel())
                            .flatMap(later -> inner.call(shop, INNER, () -> Mono.just(later))));
        }
    }

    private interface Read {
        Mono<String> inner(Shop shop, String row);
    }

    private static void assertOuterFollowsInner(Shop shop, Form outer, Form inner, Read read) {
        for (boolean innerIsHit : List.of(false, true)) {
            if (innerIsHit) {
                inner.get(shop, INNER, "old");
            }
            assertThat(outer.load(shop, OUTER, () -> read.inner(shop, "old"))).isEqualTo("old");

            shop.prices.evict("another");
            assertThat(shop.keys("prices")).as("%s", inner).containsExactly("inner", "outer");

            shop.prices.evict("inner");
            assertThat(shop.keys("prices")).as("%s, hit %s", inner, innerIsHit).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyWriteReachesEveryDepthAndCache(Write write) {
        Shop shop = shop();
        page(shop, 1, "old");
        shop.prices.page("unrelated", () -> "kept");

        write.action.accept(shop);

        assertThat(shop.keys("labels")).isEmpty();
        assertThat(shop.keys("pages")).containsExactly("unrelated");
        assertThat(page(shop, 1, "new")).isEqualTo("new");
    }

    @Test
    void aWriteSparesWhatDidNotReadItsKeyAndWhatThatKeyRead() {
        Shop shop = shop();
        page(shop, 1, "one");
        page(shop, 2, "two");

        shop.cache("labels").evict(1);

        assertThat(shop.keys("prices")).containsExactly(1, 2);
        assertThat(shop.keys("pages")).containsExactly(2);
    }

    @ParameterizedTest
    @EnumSource
    void everyWriteBeatsARunningLoadThatHasReadItsKey(Write write) {
        Shop shop = shop();
        Pause pause = new Pause();
        CompletableFuture<String> late = pause.reachedBy(() -> shop.prices.page(1, () -> {
            String label = label(shop, 1, "old");
            pause.block();
            return label;
        }));

        write.action.accept(shop);
        pause.release();

        assertThat(result(late)).isEqualTo("old");
        assertThat(page(shop, 1, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource
    void anEvictDuringTheInnerLoadVoidsTheOuterOneToo(Form form) {
        Shop shop = shop();
        Pause pause = new Pause();
        CompletableFuture<String> late = pause.reachedBy(() ->
                form.load(shop, OUTER, () -> form.call(shop, INNER, () -> pause.then(Mono.just("old")))));

        shop.prices.evict("inner");
        pause.release();

        assertThat(result(late)).isEqualTo("old");
        assertThat(shop.keys("prices")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "MONO", "SYNC", "SYNC_FUTURE", "SYNC_MONO"})
    void aCallerAfterTheEvictDoesNotJoinALoadThatReadTheOldValue(Form form) {
        Shop shop = shop();
        Pause pause = new Pause();
        CompletableFuture<String> late = pause.reachedBy(() ->
                form.load(shop, OUTER, () -> pause.then(Mono.just(shop.prices.price(1, () -> "old")))));
        shop.prices.evict(1);

        CompletableFuture<String> joined = start(() -> form.get(shop, OUTER, "new"));
        assertThat(result(joined)).isEqualTo("new");
        pause.release();

        assertThat(result(late)).isEqualTo("old");
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "MONO", "SYNC", "SYNC_FUTURE", "SYNC_MONO"})
    void aValueFromAnotherCallersLoadBringsAlongWhatThatRead(Form form) {
        Shop shop = shop();
        Pause pause = new Pause();
        CompletableFuture<String> first = pause.reachedBy(() ->
                form.load(shop, INNER, () -> pause.then(Mono.just(shop.prices.price(1, () -> "old")))));
        CompletableFuture<String> second = start(() -> shop.prices.label(1, () -> form.get(shop, INNER, "own")));
        until(() -> Engines.waiters(shop.lru("prices")) == 1);
        pause.release();
        assertThat(List.of(result(first), result(second))).containsOnly("old");
        assertThat(shop.keys("labels")).containsExactly(1);

        shop.prices.evict(1);

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void theFirstDependantEverLosesToAPredicateThatIsStillRunning() {
        try (Shop shop = new Shop(Kind.CLASS_PROXY)) {
            shop.prices.price(1, () -> "old");
            Pause testing = new Pause();
            CompletableFuture<Object> evict = testing.reachedBy(() -> {
                shop.cache("prices").evictIf(key -> {
                    testing.block();
                    return true;
                });
                return null;
            });

            shop.prices.label(1, () -> {
                String price = shop.prices.price(1, () -> "unused");
                testing.release();
                result(evict);
                return price;
            });

            assertThat(label(shop, 1, "new")).isEqualTo("new");
        }
    }

    @Test
    void aBusyReaderNeverLeavesAnOldLabelBehind() {
        Shop shop = shop();
        AtomicReference<String> row = new AtomicReference<>("0");
        CompletableFuture<Object> reader = start(() -> {
            while (!row.get().equals("last")) {
                shop.prices.page(1, () -> shop.prices.label(1, () -> shop.prices.price(1, row::get)));
            }
            return null;
        });
        try {
            for (int version = 1; version <= 2_000; version++) {
                row.set("" + version);
                shop.prices.evictBoth(1);
                assertThat(page(shop, 1, row.get())).isEqualTo(row.get());
            }
        } finally {
            row.set("last");
            result(reader);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASS_PROXY", "KEEP_RECENT"})
    void leavingForCapacityEvictsNothingElseAndBreaksNoChain(Kind kind) {
        Shop shop = shop(kind, "lru.caches.prices.capacity=1", "lru.caches.labels.capacity=1");
        page(shop, 1, "old");
        page(shop, 2, "old");
        assertThat(shop.keys("prices")).containsExactly(2);
        assertThat(shop.keys("labels")).containsExactly(2);
        assertThat(shop.keys("pages")).containsExactly(1, 2);

        shop.prices.evict(1);

        assertThat(shop.keys("pages")).containsExactly(2);
    }

    @ParameterizedTest
    @EnumSource
    void aDerivedValueExpiresWithTheOldestThingThatItRead(Form form) {
        Shop shop = shop("lru.caches.labels.expire-after-write=10m");
        shop.prices.label(1, () -> "older");
        shop.clock.advance(ofMinutes(4));
        shop.prices.page(
                1,
                () -> form.load(
                        shop, INNER, () -> Mono.just(shop.prices.label(2, () -> "") + shop.prices.label(1, () -> ""))));

        shop.clock.advance(ofMinutes(6).minusNanos(1));
        assertThat(shop.prices.page(1, () -> "again")).isEqualTo("older");
        shop.clock.advance(ofSeconds(1));
        assertThat(shop.prices.page(1, () -> "again")).isEqualTo("again");
        assertThat(form.get(shop, INNER, "again")).isEqualTo("again");
    }

    @Test
    void aDerivedValueDoesNotHideARefresh() {
        Shop shop = shop("lru.caches.prices.refresh-after-write=1m");
        page(shop, 1, "old");

        shop.clock.advance(ofSeconds(30));
        assertThat(page(shop, 1, "new")).isEqualTo("old");
        shop.clock.advance(ofSeconds(30));
        assertThat(page(shop, 1, "new")).isEqualTo("new");
    }

    @Test
    void aValueComputedFromAStandInIsNotKept() {
        Shop shop = shop("lru.caches.prices.refresh-after-write=1m");
        page(shop, 1, "old");
        shop.clock.advance(ofMinutes(1));

        String served = shop.prices.label(
                1,
                () -> shop.prices.price(1, () -> {
                    throw new IllegalStateException("down");
                }));

        assertThat(served).isEqualTo("old");
        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void aMissOrAFailureThatWasReadCountsAsAValue() {
        Shop shop = shop();
        shop.prices.label("miss", () -> "" + shop.cache("prices").get(1));
        shop.prices.label(
                "failure",
                () -> Form.MONO
                        .call(shop, Ask.of(1), () -> Mono.error(new IllegalStateException()))
                        .onErrorReturn("no price")
                        .block());
        shop.prices.label("vetoed", () -> Form.PLAIN.get(shop, Ask.of(1), "vetoed"));
        assertThat(shop.keys("labels")).hasSize(3);

        shop.cache("prices").putIfAbsent(1, "first price");

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void theLoaderMethodsOfACacheAreTrackedBothWays() {
        Shop shop = shop();
        shop.prices.page("get", () -> shop.cache("labels").get(1, () -> shop.prices.price(1, () -> "old")));
        shop.prices.page(
                "all",
                () -> shop.cache("labels")
                        .getAll(List.of(2), ids -> Map.of(2, shop.prices.price(1, () -> "old")))
                        .toString());
        shop.prices.page(
                "retrieve",
                () -> shop.cache("labels")
                        .retrieve(3, () -> CompletableFuture.completedFuture(shop.prices.price(1, () -> "old")))
                        .join());
        assertThat(shop.keys("pages")).hasSize(3);

        shop.prices.evict(1);

        assertThat(shop.keys("labels")).isEmpty();
        assertThat(shop.keys("pages")).isEmpty();
    }

    @Test
    void aPutOutlastsWhatItsMethodRead() {
        Shop shop = shop();
        shop.prices.put(Ask.of(1), () -> shop.prices.price(1, () -> "old") + shop.prices.label(2, () -> " rate"));
        assertThat(shop.prices.price(1, () -> "loaded")).isEqualTo("old rate");

        shop.cache("labels").evict(2);

        assertThat(shop.keys("prices")).containsExactly(1);
    }

    @Test
    void aPlainStoreIsNotTrackedEitherWay() {
        Shop shop = shop("lru.caches.labels.expire-after-write=10m");
        shop.cache("codes").put("visits", "1");
        shop.prices.page(1, () -> shop.cache("codes").get("visits", String.class));
        shop.cache("codes").get("ann", () -> "a code for " + shop.prices.label("ann", () -> "Ann"));

        shop.cache("codes").put("visits", "2");
        shop.cache("labels").evict("ann");
        shop.clock.advance(ofMinutes(10));

        assertThat(shop.keys("pages")).containsExactly(1);
        assertThat(shop.keys("codes")).containsExactly("ann", "visits");
    }

    @Test
    void workThatIsHandedToAnotherThreadIsNotTracked() {
        Shop shop = shop();
        shop.prices.label(1, () -> elsewhere(() -> shop.prices.price(1, () -> "old")));
        shop.prices
                .labelLater(2, Mono.fromCallable(() -> shop.prices.price(1, () -> "old")))
                .block();

        shop.prices.evict(1);

        assertThat(shop.keys("labels")).containsExactly(1, 2);
    }

    @Test
    void aValueFromThePartOfAStreamIsKeptOnlyOnceThatStreamIs() {
        Shop shop = shop();
        Sinks.Empty<String> end = Sinks.empty();
        Mono<String> first = Mono.defer(() -> shop.prices
                .flux(INNER, () -> Flux.concat(Mono.just("old"), end.asMono()))
                .next());

        assertThat(shop.prices.labelLater(1, first).block()).isEqualTo("old");
        end.tryEmitEmpty();
        assertThat(shop.keys("labels")).isEmpty();

        shop.prices.labelLater(1, first).block();
        assertThat(shop.keys("labels")).containsExactly(1);
        shop.prices.evict("inner");
        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void aPublisherThatFoundItsValueBeforeTheEvictTaintsALaterLoad() {
        Shop shop = shop();
        Form.MONO.get(shop, INNER, "old");
        Mono<String> early = shop.prices.mono(INNER, Mono::empty);
        shop.prices.evict("inner");

        assertThat(shop.prices.labelLater(1, early).block()).isEqualTo("old");

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void equalKeysOfNestedArraysAreTheSameDependency() {
        Shop shop = shop();
        shop.prices.page(1, () -> shop.prices.grid(new int[][] {{1, 2}}, "grid"));

        shop.prices.evictGrid(new int[][] {{1, 2}}, "grid");

        assertThat(shop.keys("pages")).isEmpty();
    }
}

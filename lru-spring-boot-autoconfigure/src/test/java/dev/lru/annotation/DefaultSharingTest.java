package dev.lru.annotation;

import static dev.lru.freshness.Work.PATIENCE;
import static dev.lru.freshness.Work.start;
import static dev.lru.freshness.Work.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Shop.Kind;
import dev.lru.core.internal.Engines;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

/** Callers of a plain {@code @Cacheable} share a load, and still each get what Spring could have given them. */
class DefaultSharingTest extends Shops {

    private static final Ask KEY = Ask.of(1);
    private static final String PATIENT = "lru.defaults.max-load-wait=1h";

    private final Pause pause = new Pause();

    static Stream<Arguments> sharing() {
        return pairs(
                new Kind[] {Kind.CLASS_PROXY, Kind.DECORATED},
                new Form[] {Form.PLAIN, Form.OPTIONAL, Form.MONO, Form.FLUX});
    }

    private static CompletableFuture<String> join(Shop shop, Form form) {
        CompletableFuture<String> waiter = start(() -> form.get(shop, KEY, "own"));
        until(() -> Engines.waiters(shop.lru("prices")) == 1);
        return waiter;
    }

    @ParameterizedTest
    @MethodSource("sharing")
    void twoHundredCallersMakeOneLoad(Kind kind, Form form) {
        Shop shop = shop(kind, PATIENT);
        CompletableFuture<String> loader = form.stall(shop, KEY, pause, Mono.just("shared"));
        List<CompletableFuture<String>> waiters = Stream.generate(() -> start(() -> form.get(shop, KEY, "own")))
                .limit(199)
                .toList();
        until(() -> Engines.waiters(shop.lru("prices")) == 199);

        pause.release();

        assertThat(result(loader)).isEqualTo("shared");
        assertThat(waiters.stream().map(Shops::result)).containsOnly("shared");
        assertThat(shop.lru("prices").stats().misses()).isOne();
        assertThat(shop.lru("prices").stats().hits()).isEqualTo(199);
    }

    @ParameterizedTest
    @MethodSource("sharing")
    void afterAFailureAWaiterLoadsByItself(Kind kind, Form form) {
        Shop shop = shop(kind, PATIENT);
        CompletableFuture<String> loader = form.stall(shop, KEY, pause, Mono.error(new IllegalStateException("down")));
        CompletableFuture<String> waiter = join(shop, form);

        pause.release();

        assertThatThrownBy(() -> result(loader)).hasMessage("down");
        assertThat(result(waiter)).isEqualTo("own");
    }

    @ParameterizedTest
    @MethodSource("sharing")
    void soItDoesAfterAnUnless(Kind kind, Form form) {
        Shop shop = shop(kind, PATIENT);
        CompletableFuture<String> loader = form.stall(shop, KEY, pause, Mono.just("vetoed"));
        CompletableFuture<String> waiter = join(shop, form);

        pause.release();

        assertThat(List.of(result(loader), result(waiter))).containsExactly("vetoed", "own");
    }

    @ParameterizedTest
    @MethodSource("sharing")
    void soItDoesAfterAnEvictOrATag(Kind kind, Form form) {
        Shop shop = shop(kind, PATIENT);
        for (Runnable write : List.<Runnable>of(() -> shop.prices.evict(1), () -> shop.manager.evictTag("is:old"))) {
            shop.empty();
            Pause loading = new Pause();
            CompletableFuture<String> loader = form.stall(shop, KEY, loading, Mono.just("old"));
            CompletableFuture<String> waiter = join(shop, form);

            write.run();
            loading.release();

            assertThat(List.of(result(loader), result(waiter))).containsExactly("old", "own");
        }
    }

    @Test
    void soItDoesIfTheResultHasNoLifetimeOrTheCacheNoRoom() {
        for (Shop shop : List.of(shop(PATIENT), shop(PATIENT, "lru.caches.prices.capacity=0"))) {
            Pause loading = new Pause();
            Ask ask = shop.lru("prices").capacity() == 0 ? KEY : KEY.livingFor("0s");
            CompletableFuture<String> loader = Form.PLAIN.stall(shop, ask, loading, Mono.just("for one use"));
            CompletableFuture<String> waiter = join(shop, Form.PLAIN);

            loading.release();

            assertThat(List.of(result(loader), result(waiter))).containsExactly("for one use", "own");
        }
    }

    @Test
    void soItDoesAfterARollbackInsideTheMethod() {
        Shop shop = shop(PATIENT);
        CompletableFuture<String> loader = pause.reachedBy(() -> shop.prices.price(1, () -> {
            shop.rollBack(pause::block);
            return "undone";
        }));
        CompletableFuture<String> waiter = join(shop, Form.PLAIN);

        pause.release();

        assertThat(List.of(result(loader), result(waiter))).containsExactly("undone", "own");
    }

    @Test
    void soItDoesAfterAnErrorOrACancel() {
        Shop shop = shop(PATIENT);
        CompletableFuture<String> loader = pause.reachedBy(() -> shop.prices.price(1, () -> {
            pause.block();
            throw new StackOverflowError();
        }));
        CompletableFuture<String> waiter = join(shop, Form.PLAIN);
        pause.release();
        assertThat(loader).failsWithin(PATIENCE);
        assertThat(result(waiter)).isEqualTo("own");

        shop.empty();
        CompletableFuture<String> cancelled = shop.prices.mono(KEY, Mono::never).toFuture();
        waiter = join(shop, Form.MONO);
        cancelled.cancel(false);
        assertThat(result(waiter)).isEqualTo("own");
    }

    @Test
    void nobodyWaitsForALoadThatMaySeeUncommittedRows() {
        Shop shop = shop(PATIENT);

        shop.rollBack(() -> shop.prices.price(1, () -> {
            assertThat(elsewhere(() -> shop.prices.price(1, () -> "own"))).isEqualTo("own");
            return "uncommitted";
        }));

        assertThat(shop.lru("prices").peek(1)).isEqualTo("own");
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "MONO", "FLUX"})
    void aCallerWaitsNoLongerThanMaxLoadWait(Form form) {
        for (String longest : List.of("0s", "20ms")) {
            Shop shop = shop("lru.defaults.max-load-wait=" + longest);
            Pause hanging = new Pause();
            CompletableFuture<String> loader = form.stall(shop, KEY, hanging, Mono.just("slow"));

            assertThat(form.get(shop, KEY, "own")).isEqualTo("own");

            hanging.release();
            assertThat(result(loader)).isEqualTo("slow");
        }
    }

    @Test
    void aFutureThatIsNotDoneIsNotWaitedFor() {
        Shop shop = shop(PATIENT);
        CompletableFuture<String> slow = shop.prices.future(KEY, () -> pause.then(Mono.just("slow")));

        assertThat(shop.prices.future(KEY, () -> Mono.just("own"))).isCompletedWithValue("own");

        pause.release();
        assertThat(result(slow)).isEqualTo("slow");
    }

    @Test
    void aPublisherThatNobodySubscribesToHoldsNoLoad() {
        Shop shop = shop(PATIENT);
        Mono<String> unused = shop.prices.mono(KEY, Mono::never);

        assertThat(Form.MONO.get(shop, KEY, "own")).isEqualTo("own");
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "FUTURE", "MONO", "FLUX"})
    void aMethodThatCallsItselfWithItsOwnKeyDoesNotWait(Form form) {
        Shop shop = shop(PATIENT);

        assertThat(elsewhere(() -> form.load(shop, KEY, () -> form.call(shop, KEY, () -> Mono.just("inner")))))
                .isEqualTo("inner");
    }

    @Test
    void twoLoadsThatNeedEachOtherDoNotWait() {
        Shop shop = shop(PATIENT);
        CyclicBarrier bothLoading = new CyclicBarrier(2);

        List<CompletableFuture<String>> callers = Stream.of(1, 2)
                .map(id -> start(() -> shop.prices.price(id, () -> {
                    Mono.fromCallable(bothLoading::await).block();
                    return shop.prices.price(3 - id, () -> "inner");
                })))
                .toList();

        assertThat(callers.stream().map(Shops::result)).containsExactly("inner", "inner");
    }

    @Test
    void anInterruptedCallerRunsItsMethodAndStaysInterrupted() {
        Shop shop = shop(PATIENT);
        CompletableFuture<String> loader = Form.PLAIN.stall(shop, KEY, pause, Mono.just("slow"));

        String seen = elsewhere(() -> {
            Thread.currentThread().interrupt();
            return shop.prices.price(1, () -> "interrupted: " + Thread.interrupted());
        });

        assertThat(seen).isEqualTo("interrupted: true");
        pause.release();
        result(loader);
    }
}

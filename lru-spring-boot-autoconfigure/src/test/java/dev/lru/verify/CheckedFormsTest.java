package dev.lru.verify;

import static dev.lru.verify.CheckOutcome.FAILED;
import static dev.lru.verify.CheckOutcome.RIGHT;
import static dev.lru.verify.CheckOutcome.VARYING;
import static dev.lru.verify.CheckOutcome.WRONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lru.freshness.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Each form of method has its hits checked by the same rules. */
class CheckedFormsTest extends CheckedApplication {

    enum MethodForm {
        BLOCKING,
        SYNC,
        DECORATED,
        OPTIONAL,
        DONE_FUTURE,
        LATE_FUTURE,
        MONO,
        EAGER_MONO,
        SYNC_MONO,
        FLUX,
        BULK,
        BULK_MONO
    }

    private Object call(MethodForm form, Callable<Object> body) throws Exception {
        return switch (form) {
            case BLOCKING -> catalogue.find(1, body);
            case SYNC -> catalogue.findSync(1, body);
            case DECORATED -> catalogue.findDecorated(1, body);
            case OPTIONAL -> catalogue.optional(1, body).orElseThrow();
            case DONE_FUTURE ->
                Work.result(catalogue.future(1, () -> Mono.fromCallable(body).toFuture()));
            case LATE_FUTURE -> {
                CompletableFuture<Object> gate = new CompletableFuture<>();
                CompletableFuture<Object> result =
                        catalogue.future(1, () -> gate.thenApply(open -> Work.unchecked(body)));
                Work.elsewhere(() -> gate.complete(true));
                yield Work.result(result);
            }
            case MONO -> catalogue.mono(1, () -> Mono.fromCallable(body)).block();
            case EAGER_MONO ->
                catalogue.mono(1, () -> Mono.just(Work.unchecked(body))).block();
            case SYNC_MONO ->
                catalogue.syncMono(1, () -> Mono.fromCallable(body)).block();
            case FLUX ->
                catalogue
                        .flux(1, () -> Flux.concat(Mono.just("first"), Mono.fromCallable(body)))
                        .blockLast();
            case BULK ->
                catalogue
                        .many(List.of(1), ids -> Map.of(1, Work.unchecked(body)))
                        .get(1);
            case BULK_MONO ->
                catalogue
                        .manyLater(List.of(1), () -> Mono.fromCallable(() -> Map.of(1, body.call())))
                        .block()
                        .get(1);
        };
    }

    @ParameterizedTest
    @EnumSource
    void aWrongValueIsReplacedAndEvicted(MethodForm form) throws Exception {
        start();
        call(form, read);
        assertThat(call(form, read)).isEqualTo("old");
        source = "new";

        assertThat(call(form, read)).isEqualTo("new");

        assertThat(cached(1)).isNull();
        assertThat(summary().counts()).containsOnly(entry(RIGHT, 1L), entry(WRONG, 1L));
    }

    @ParameterizedTest
    @EnumSource
    void afterAFailedRunTheCallerGetsTheCachedValue(MethodForm form) throws Exception {
        start();
        call(form, read);
        source = new IOException();

        assertThat(call(form, read)).isEqualTo("old");

        assertThat(cached(1)).isNotNull();
        assertThat(summary().counts()).containsOnly(entry(FAILED, 1L));
    }

    @ParameterizedTest
    @EnumSource
    void aMethodThatVariesIsNoFinding(MethodForm form) throws Exception {
        start();
        call(form, runs::incrementAndGet);

        assertThat(call(form, runs::incrementAndGet)).isEqualTo(1);

        assertThat(summary().counts()).containsOnly(entry(VARYING, 1L));
    }

    @ParameterizedTest
    @EnumSource
    void anEntryThatWasPutIsNotChecked(MethodForm form) throws Exception {
        start();
        call(form, read);
        catalogue.put(1, form == MethodForm.FLUX ? List.of("put") : "put");

        assertThat(call(form, read)).isEqualTo("put");

        assertThat(runs).hasValue(1);
    }

    @Test
    void aFuturesMethodRunsOnTheCallersThreadBothTimes() throws Exception {
        start();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CompletableFuture<Object> late = new CompletableFuture<>();
        catalogue.future(1, () -> CompletableFuture.completedFuture("old"));

        CompletableFuture<Object> result = catalogue.future(1, () -> {
            threads.add(Thread.currentThread());
            return late;
        });
        Work.elsewhere(() -> late.complete("new"));

        assertThat(Work.result(result)).isEqualTo("new");
        assertThat(threads).containsOnly(Thread.currentThread());
    }

    @Test
    void aPublisherIsCheckedWithItsSubscribersContext() {
        start();
        Supplier<Mono<Object>> ofTenant = () -> Mono.deferContextual(subscriber -> Mono.just(subscriber.get("tenant")));
        catalogue.mono(1, ofTenant).contextWrite(Context.of("tenant", "a")).block();

        assertThat(catalogue
                        .mono(1, ofTenant)
                        .contextWrite(Context.of("tenant", "b"))
                        .block())
                .isEqualTo("b");
        assertThat(summary().findings()).singleElement().asString().contains("such as a tenant");
    }

    @Test
    void aBulkPublisherKeepsTheElementsOfItsCall() {
        start();
        catalogue
                .manyLater(List.of(1, 2), () -> Mono.just(Map.of(1, "old", 2, "old")))
                .block();
        List<Integer> reused = new ArrayList<>(List.of(2, 1));

        Mono<Map<Integer, Object>> result =
                catalogue.manyLater(reused, () -> Mono.just(new TreeMap<>(Map.of(1, "a", 2, "b"))));
        reused.clear();

        assertThat(result.block()).containsExactly(entry(2, "b"), entry(1, "a"));
    }

    @Test
    void aRowThatIsGoneOrNewIsFound() {
        start();
        catalogue.mono(1, () -> Mono.just("row")).block();
        catalogue.mono(2, Mono::empty).block();

        assertThat(catalogue.mono(1, Mono::empty).block()).isNull();
        assertThat(catalogue.mono(2, () -> Mono.just("row")).block()).isEqualTo("row");
    }

    @Test
    void aBulkCallEvictsOnlyItsWrongElementsAndKeepsItsOrder() {
        start();
        Map<Integer, Object> rows = new HashMap<>(Map.of(1, "a", 2, "b", 3, "c", 4, "d"));
        Function<Collection<Integer>, Map<Integer, Object>> query = ids -> {
            Map<Integer, Object> found = new HashMap<>(rows);
            found.keySet().retainAll(new ArrayList<>(ids));
            return found;
        };
        catalogue.many(List.of(1, 2, 3), query);
        rows.put(2, "changed");
        rows.remove(3);

        assertThat(catalogue.many(List.of(4, 3, 2, 1), query))
                .containsExactly(entry(4, "d"), entry(2, "changed"), entry(1, "a"));

        assertThat(manager().getCache("items").getNativeCache().oldestFirst()).containsExactlyInAnyOrder(1, 4);
        assertThat(summary().counts()).containsOnly(entry(RIGHT, 1L), entry(WRONG, 2L));
    }
}

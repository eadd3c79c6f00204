package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lru.core.internal.CheckedCaches;
import dev.lru.core.internal.Engines;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(CheckedCaches.class)
class LruLoadTest {

    private final Lru<String, String> lru =
            checked(Lru.<String, String>builder().build());
    private final CountDownLatch loading = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);

    @AfterEach
    void nothingIsLeftRunning() {
        assertThat(Engines.runningLoads(lru)).isZero();
    }

    private Future<String> stalledLoad(String key, String value) {
        Future<String> load = Threads.start(() -> lru.get(key, missing -> {
            loading.countDown();
            Threads.pass(release);
            return value;
        }));
        Threads.pass(loading);
        return load;
    }

    private void awaitWaiters(int count) {
        await().pollInterval(Duration.ofMillis(1)).until(() -> Engines.waiters(lru) == count);
    }

    static Stream<Consumer<Lru<String, String>>> removals() {
        return Stream.of(lru -> lru.remove("k"), Lru::clear, lru -> lru.removeIf("k"::equals));
    }

    @ParameterizedTest
    @MethodSource("removals")
    void aRemovalBeatsARunningLoad(Consumer<Lru<String, String>> removal) throws Exception {
        Future<String> late = stalledLoad("k", "old");
        removal.accept(lru);
        assertThat(lru.get("k", key -> "new")).isEqualTo("new");
        release.countDown();
        assertThat(Threads.result(late)).isEqualTo("old");
        assertThat(lru.peek("k")).isEqualTo("new");
    }

    @Test
    void aPutBeatsARunningLoad() throws Exception {
        Future<String> late = stalledLoad("k", "old");
        lru.put("k", "new");
        release.countDown();
        assertThat(Threads.result(late)).isEqualTo("old");
        assertThat(lru.peek("k")).isEqualTo("new");
    }

    @Test
    void otherKeysNeitherWaitForALoadNorVoidIt() throws Exception {
        Future<String> load = stalledLoad("Aa", "loaded");
        assertThat(lru.get("BB", key -> "same hash")).isEqualTo("same hash");
        lru.remove("BB");
        lru.removeIf("other"::equals);
        for (int i = 0; i < 100_000; i++) {
            lru.put("key" + i, "x");
        }
        release.countDown();
        Threads.result(load);
        assertThat(lru.peek("Aa")).isEqualTo("loaded");
    }

    @Test
    void callersShareOneLoadAndAnInterruptSparesTheOthers() throws Exception {
        Future<String> first = stalledLoad("k", "v");
        Future<String> second = Threads.start(() -> lru.get("k", key -> "again"));
        awaitWaiters(1);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> lru.get("k", key -> "again"))
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
        release.countDown();
        assertThat(List.of(Threads.result(first), Threads.result(second))).containsOnly("v");
        assertThat(lru.stats().puts()).isEqualTo(1);
    }

    @Test
    void waitersLoadForThemselvesWhenTheLoadingThreadIsInterrupted() throws Exception {
        Future<String> first = stalledLoad("k", "v");
        Future<String> second = Threads.start(() -> lru.get("k", key -> "own"));
        awaitWaiters(1);
        first.cancel(true);
        assertThat(Threads.result(second)).isEqualTo("own");
    }

    @Test
    void anInterruptedLoadStillFailsForItsOwnCaller() {
        RuntimeException failure = new IllegalStateException(new InterruptedException());
        assertThatThrownBy(() -> lru.get("k", key -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(lru.size()).isZero();
    }

    @Test
    void aDesertedLoadEndsEvenIfItsFutureIgnoresTheCancel() {
        CompletableFuture<String> stubborn = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean interrupt) {
                return false;
            }
        };
        lru.getAsync("k", key -> stubborn).cancel(true);
        assertThat(lru.getAsync("k", key -> CompletableFuture.completedFuture("v")))
                .isCompletedWithValue("v");
    }

    @Test
    void aFailureReachesEveryWaiterAndIsNotCached() throws Exception {
        CompletableFuture<String> source = new CompletableFuture<>();
        IOException failure = new IOException();
        CompletableFuture<String> retried = lru.getAsync("k", key -> source)
                .exceptionallyCompose(thrown ->
                        thrown == failure ? lru.getAsync("k", key -> CompletableFuture.completedFuture("v")) : null);
        Future<String> waiter = Threads.start(() -> lru.get("k", key -> "again"));
        awaitWaiters(1);
        source.completeExceptionally(failure);
        assertThatThrownBy(() -> Threads.result(waiter)).rootCause().isSameAs(failure);
        assertThat(retried).isCompletedWithValue("v");
    }

    @Test
    void whatALoaderThrowsReachesItsCallerUnchanged() {
        assertThatThrownBy(() -> lru.get("k", key -> "" + 1 / lru.size())).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> lru.get("k", key -> {
                    throw new LinkageError();
                }))
                .isInstanceOf(LinkageError.class);
        assertThatThrownBy(() -> lru.getAsync("k", key -> null)).hasMessageContaining("instead of a future");
        assertThat(lru.size()).isZero();
    }

    @Test
    void oneCancelSparesTheOthersAndTheLastOneEndsTheLoad() {
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> first = lru.getAsync("k", key -> source);
        CompletableFuture<String> second = lru.getAsync("k", key -> null);
        first.cancel(true);
        source.complete("v");
        assertThat(second).isCompletedWithValue("v");
        assertThat(lru.getAsync("k", key -> null)).isCompletedWithValue("v");

        CompletableFuture<String> deserted = new CompletableFuture<>();
        lru.getAsync("other", key -> deserted).cancel(true);
        assertThat(deserted).isCancelled();
    }

    @Test
    void anAsynchronousWaiterStartsAgainAfterAnInterruptedLoad() throws Exception {
        Future<String> first = stalledLoad("k", "v");
        CompletableFuture<String> second = lru.getAsync("k", key -> CompletableFuture.completedFuture("own"));
        first.cancel(true);
        assertThat(Threads.result(second)).isEqualTo("own");
    }

    @Test
    void aWaiterThatHasStartedAgainCanStillCancelItsLoad() {
        Future<String> first = stalledLoad("k", "v");
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> second = lru.getAsync("k", key -> source);
        first.cancel(true);
        await().pollInterval(Duration.ofMillis(1)).until(() -> source.getNumberOfDependents() > 0);

        second.cancel(false);

        await().pollInterval(Duration.ofMillis(1)).until(source::isCancelled);
    }

    @Test
    void anInterruptedWaiterNoLongerKeepsALoadGoing() {
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> first = lru.getAsync("k", key -> source);
        Future<String> waiter = Threads.start(() -> lru.get("k", key -> "own"));
        await().pollInterval(Duration.ofMillis(1)).until(() -> Engines.waiters(lru) == 1);

        waiter.cancel(true);
        first.cancel(false);

        await().pollInterval(Duration.ofMillis(1)).until(source::isCancelled);
    }

    @Test
    void aFailureFromALaterStageArrivesUnwrapped() {
        IllegalStateException failure = new IllegalStateException("down");

        CompletableFuture<String> caller = lru.getAsync(
                "k", key -> CompletableFuture.<String>failedFuture(failure).thenApply(String::strip));

        assertThat(caller.handle((value, thrown) -> thrown).join()).isSameAs(failure);
    }

    @Test
    void aLoaderMayWaitForAnotherCallersLoad() {
        CompletableFuture<String> source = new CompletableFuture<>();
        lru.getAsync("inner", key -> source);

        CompletableFuture<String> outer = lru.getAsync("outer", key -> lru.getAsync("inner", inner -> source));
        source.complete("v");

        assertThat(outer).isCompletedWithValue("v");
    }

    @Test
    void thousandsOfLoadsCanRunAtOnce() {
        List<CompletableFuture<String>> sources = new ArrayList<>();
        for (int i = 0; i < 3_000; i++) {
            CompletableFuture<String> source = new CompletableFuture<>();
            sources.add(source);
            lru.getAsync("k" + i, key -> source);
        }
        assertThat(Engines.runningLoads(lru)).isEqualTo(3_000);
        lru.remove("k7");
        sources.forEach(source -> source.complete("v"));
        assertThat(lru.oldestFirst()).hasSize(2_999).doesNotContain("k7");
    }

    @Test
    void aLoaderMayUseTheCacheSixtyLevelsDeep() {
        assertThat(nested(60)).hasSize(60);
        assertThat(lru.size()).isEqualTo(61);
    }

    private String nested(int depth) {
        return lru.get("k" + depth, key -> depth == 0 ? "" : nested(depth - 1) + "x");
    }

    @Test
    void aLoadThatNeedsItsOwnKeyFails() {
        assertThatIllegalStateException()
                .isThrownBy(() -> lru.get("a", a -> lru.get("b", b -> lru.get("a", again -> "v"))))
                .withMessageContaining("its own result");
        assertThatIllegalStateException().isThrownBy(() -> lru.getAsync("a", a -> lru.getAsync("a", again -> null)));
    }

    @Test
    void aCycleAcrossThreadsEnds() throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        List<String> outcomes = new ArrayList<>();
        Threads.inParallel(2, thread -> {
            String outcome;
            try {
                outcome = lru.get("k" + thread, key -> {
                    both.countDown();
                    Threads.pass(both);
                    return lru.get("k" + (1 - thread), other -> "value");
                });
            } catch (IllegalStateException cycle) {
                outcome = cycle.getMessage();
            }
            synchronized (outcomes) {
                outcomes.add(outcome);
            }
        });
        assertThat(outcomes).hasSize(2).anyMatch(outcome -> outcome.contains("cycle"));
    }
}

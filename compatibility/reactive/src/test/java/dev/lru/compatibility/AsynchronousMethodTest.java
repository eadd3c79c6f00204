package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.core.SpringVersion;
import reactor.core.publisher.Mono;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class AsynchronousMethodTest {

    @Autowired
    private Quotes quotes;

    @Autowired
    private Coroutines coroutines;

    private Lru<Object, Object> lru;

    enum Kind {
        MONO,
        SYNC_FLUX,
        SUSPEND,
        SYNC_SUSPEND
    }

    @BeforeEach
    void emptyTheCache(@Autowired LruCacheManager caches) {
        lru = caches.getCache("quotes").getNativeCache();
        lru.clear();
    }

    @ParameterizedTest
    @EnumSource
    void hitsTheSecondTime(Kind kind) {
        assertThat(call(kind, Mono.just("first")).block()).isEqualTo("first");
        assertThat(call(kind, Mono.just("second")).block()).isEqualTo("first");
        assertThat(lru.oldestFirst()).containsExactly(1);
    }

    @ParameterizedTest
    @EnumSource
    void anEmptyResultHitsTheSecondTime(Kind kind) {
        assertThat(call(kind, Mono.empty()).block()).isNull();
        assertThat(call(kind, Mono.just("second")).block()).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void anEvictBeatsARunningLoad(Kind kind) throws InterruptedException {
        CountDownLatch running = new CountDownLatch(1);
        CompletableFuture<String> load = new CompletableFuture<>();
        CompletableFuture<String> caller = call(kind, Mono.fromFuture(load).doOnSubscribe(any -> running.countDown()))
                .toFuture();
        running.await();

        quotes.forget(1);
        load.complete("late");

        assertThat(caller).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("late");
        assertThat(call(kind, Mono.just("fresh")).block()).isEqualTo("fresh");
    }

    @Test
    void aSuspendingFunctionsDefaultKeyIsItsArgument() {
        assertThat(coroutines.withDefaultKey(1).block())
                .isSameAs(coroutines.withDefaultKey(1).block());
        assertThat(lru.oldestFirst()).containsExactly(1);
    }

    @Test
    void suspendingFunctionsLoadInBulkAndFollowTheirKeysAndTags() {
        coroutines.find(1, Mono.just("single")).block();
        List<Integer> ids = List.of(2, 1);
        assertThat(coroutines.digest(ids, "first").block()).isEqualTo("{2=first, 1=single}");
        assertThat(coroutines.digest(ids, "unused").block()).isEqualTo("{2=first, 1=single}");

        quotes.forget(1);
        assertThat(coroutines.digest(ids, "second").block()).isEqualTo("{2=first, 1=second}");

        coroutines.edit(2).block();
        assertThat(coroutines.digest(ids, "third").block()).isEqualTo("{2=third, 1=second}");
    }

    @Test
    void aValueMadeFromASuspendingHitGoesWithIt() {
        coroutines.find(1, Mono.just("first")).block();
        assertThat(coroutines.shout(1, Mono.just("unused")).block()).isEqualTo("FIRST");

        quotes.forget(1);

        assertThat(coroutines.shout(1, Mono.just("second")).block()).isEqualTo("SECOND");
    }

    @Test
    void aCancelledCoroutineStopsAtAHit() {
        coroutines.find(1, Mono.just("first")).block();
        long hits = lru.stats().hits();
        AtomicBoolean wentOn = new AtomicBoolean();

        coroutines
                .findWhenCancelled(1, () -> wentOn.set(true))
                .onErrorComplete()
                .subscribe();

        assertThat(lru.stats().hits()).isEqualTo(hits + 1);
        assertThat(wentOn).isFalse();
    }

    @Test
    void aSuspendingFunctionMayReturnAFlow() {
        assertThat(coroutines.words(1, "first").block()).containsExactly("first", "first");
        assertThat(coroutines.words(1, "second").block()).containsExactly("first", "first");
    }

    @Test
    void aSuspendingFunctionMayReturnAValueClass() {
        assumeTrue(SpringVersion.getVersion().compareTo("7.1") >= 0, "Older proxies may leave it boxed");

        assertThat(coroutines.author(1, "first").block()).isEqualTo("first");
        assertThat(coroutines.author(1, "second").block()).isEqualTo("first");
    }

    private Mono<String> call(Kind kind, Mono<String> load) {
        return switch (kind) {
            case MONO -> quotes.one(1, load);
            case SYNC_FLUX -> quotes.many(1, load.flux()).singleOrEmpty();
            case SUSPEND -> coroutines.find(1, load);
            case SYNC_SUSPEND -> coroutines.findOnce(1, load);
        };
    }
}

package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.cache.LruCacheManager;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Rule 15: a derived value goes with the key and tags of an inner call, even if that call stored nothing. */
class UncachedSourceTest {

    private static final String WANTED = "#reason.name() != 'CONDITION'";
    private static final String UNWANTED = "#reason.name() == 'UNLESS'";
    private static final String TAG = "'price:' + #id";

    @AutoClose
    private static final ParityApp APP =
            ParityApp.on(Stack.LRU).beans(Sources.class, Derived.class).start();

    private final Sources sources = APP.bean(Sources.class);
    private final Derived derived = APP.bean(Derived.class);

    /** Why the inner call stores nothing. */
    enum Reason {
        CONDITION,
        UNLESS,
        EXCEPTION;

        String answer() {
            if (this == EXCEPTION) {
                throw new NoSuchElementException();
            }
            return "price";
        }
    }

    enum InnerCall {
        BLOCKING,
        SYNC,
        BULK,
        FUTURE,
        SYNC_FUTURE,
        MONO,
        SYNC_MONO,
        FLUX,
        BULK_MONO
    }

    static Stream<Arguments> cases() {
        List<Named<Consumer<Integer>>> writes = List.of(
                named("evict", id -> APP.calls().evict(id, () -> {})),
                named("put", id -> APP.calls().put(id, () -> "changed")),
                named("tag", id -> APP.bean(LruCacheManager.class).evictTag("price:" + id)));
        return Stream.of(InnerCall.values())
                .flatMap(call -> Stream.of(Reason.values())
                        // Spring refuses unless beside sync.
                        .filter(reason ->
                                reason != Reason.UNLESS || !call.name().startsWith("SYNC"))
                        .flatMap(reason -> writes.stream().map(write -> arguments(call, reason, write))));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theDerivedValueGoesWithItsSourceAlone(InnerCall call, Reason reason, Consumer<Integer> write) {
        APP.clearCaches();
        derive(call, reason);
        write.accept(2);
        assertThat(APP.cache(CachedCalls.OUTER).get("label"))
                .as("after another key's write")
                .isNotNull();

        write.accept(1);
        assertThat(APP.cache(CachedCalls.OUTER).get("label"))
                .as("after its source's write")
                .isNull();

        APP.clearCaches();
        derive(call, reason);
        APP.calls().clear();
        assertThat(APP.cache(CachedCalls.OUTER).get("label"))
                .as("after a clear")
                .isNull();
    }

    private void derive(InnerCall call, Reason reason) {
        switch (call) {
            case BLOCKING -> blocking(() -> sources.blocking(1, reason));
            case SYNC -> blocking(() -> sources.sync(1, reason));
            case BULK -> blocking(() -> sources.bulk(List.of(1), reason));
            case FUTURE -> future(() -> sources.future(1, reason));
            case SYNC_FUTURE -> future(() -> sources.syncFuture(1, reason));
            case MONO -> reactive(() -> sources.mono(1, reason));
            case SYNC_MONO -> reactive(() -> sources.syncMono(1, reason));
            case FLUX -> reactive(() -> sources.flux(1, reason).collectList());
            case BULK_MONO -> reactive(() -> sources.bulkMono(List.of(1), reason));
        }
    }

    private void blocking(Supplier<Object> source) {
        APP.calls().loadOuter("label", () -> {
            try {
                return source.get().toString();
            } catch (NoSuchElementException absent) {
                return "no price";
            }
        });
    }

    private void future(Supplier<CompletableFuture<String>> source) {
        derived.future("label", () -> source.get().exceptionally(absent -> "no price"))
                .join();
    }

    private void reactive(Supplier<Mono<?>> source) {
        derived.mono("label", Mono.defer(source).map(Object::toString).onErrorReturn("no price"))
                .block();
    }

    @CacheConfig(cacheNames = CachedCalls.OUTER)
    static class Derived {

        @Cacheable(key = "#key")
        public CompletableFuture<String> future(String key, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }

        @Cacheable(key = "#key")
        public Mono<String> mono(String key, Mono<String> body) {
            return body;
        }
    }

    @CacheConfig(cacheNames = CachedCalls.INNER)
    static class Sources {

        @Cacheable(key = "#id", condition = WANTED, unless = UNWANTED)
        @CacheTags(TAG)
        public String blocking(int id, Reason reason) {
            return reason.answer();
        }

        @Cacheable(key = "#id", condition = WANTED, sync = true)
        @CacheTags(TAG)
        public String sync(int id, Reason reason) {
            return reason.answer();
        }

        @Cacheable(key = "#id", condition = WANTED, unless = UNWANTED)
        @CacheTags(TAG)
        public Map<Integer, String> bulk(@EachKey List<Integer> id, Reason reason) {
            return Map.of(id.get(0), reason.answer());
        }

        @Cacheable(key = "#id", condition = WANTED, unless = UNWANTED)
        @CacheTags(TAG)
        public CompletableFuture<String> future(int id, Reason reason) {
            return CompletableFuture.completedFuture(reason).thenApply(Reason::answer);
        }

        @Cacheable(key = "#id", condition = WANTED, sync = true)
        @CacheTags(TAG)
        public CompletableFuture<String> syncFuture(int id, Reason reason) {
            return CompletableFuture.completedFuture(reason).thenApply(Reason::answer);
        }

        @Cacheable(key = "#id", condition = WANTED, unless = UNWANTED)
        @CacheTags(TAG)
        public Mono<String> mono(int id, Reason reason) {
            return Mono.fromSupplier(reason::answer);
        }

        @Cacheable(key = "#id", condition = WANTED, sync = true)
        @CacheTags(TAG)
        public Mono<String> syncMono(int id, Reason reason) {
            return Mono.fromSupplier(reason::answer);
        }

        @Cacheable(key = "#id", condition = WANTED, unless = UNWANTED)
        @CacheTags(TAG)
        public Flux<String> flux(int id, Reason reason) {
            return Mono.fromSupplier(reason::answer).flux();
        }

        @Cacheable(key = "#id", condition = WANTED, unless = UNWANTED)
        @CacheTags(TAG)
        public Mono<Map<Integer, String>> bulkMono(@EachKey List<Integer> id, Reason reason) {
            return Mono.fromSupplier(() -> Map.of(id.get(0), reason.answer()));
        }
    }
}

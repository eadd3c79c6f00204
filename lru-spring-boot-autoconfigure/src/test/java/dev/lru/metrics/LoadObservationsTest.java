package dev.lru.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lru.annotation.EachKey;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruMetricsAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LoadObservationsTest {

    private static final String KEY = "private key";
    private static final String LOAD = "request > lru.load[cache='books']";

    @AutoClose
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext(App.class);

    private final ObservationRegistry registry = context.getBean(ObservationRegistry.class);
    private final Books books = context.getBean(Books.class);
    private final LruCache cache = context.getBean(LruCacheManager.class).getCache("books");
    private final List<String> stopped = context.getBean(Recorder.class).stopped;

    @BeforeEach
    void startEmpty() {
        cache.clear();
        stopped.clear();
        context.getBean(Recorder.class).muted = "";
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "sync", "bulk", "direct", "getAll"})
    void aMissIsAChildOfItsCallerAndAParentOfItsWorkAndAHitIsNothing(String way) {
        Runnable call = switch (way) {
            case "plain" -> () -> books.plain(KEY);
            case "sync" -> () -> books.sync(KEY);
            case "bulk" -> () -> books.bulk(List.of(KEY, "other"));
            case "direct" -> () -> cache.get(KEY, books::query);
            default -> () -> cache.getAll(List.of(KEY), missing -> Map.of(KEY, books.query()));
        };

        inRequest(() -> {
            call.run();
            call.run();
        });

        assertThat(stopped).containsExactly(LOAD + " > query", LOAD, "request");
    }

    @Test
    void withoutAnObservationAroundItALoadHasNone() {
        books.plain(KEY);
        books.mono("other", Mono.just("value")).block();

        assertThat(stopped).containsExactly("query", "query");
    }

    @Test
    void aPutIsNoLoad() {
        inRequest(() -> books.put(KEY));

        assertThat(stopped).containsExactly("request > query", "request");
    }

    @Test
    void aLoadThatIsSwitchedOffLeavesItsWorkToTheCaller() {
        context.getBean(Recorder.class).muted = "lru.load";

        inRequest(() -> books.plain(KEY));

        assertThat(stopped).containsExactly("request > query", "request");
    }

    @Test
    void aFailureIsRecordedAndReachesTheCaller() {
        inRequest(() -> assertThatIllegalStateException().isThrownBy(() -> books.failing(KEY)));

        assertThat(stopped).containsExactly(LOAD + " failed", "request");
        assertThat(registry.getCurrentObservation()).isNull();
    }

    @Test
    void aFuturesLoadLastsUntilItCompletes() {
        CompletableFuture<String> source = new CompletableFuture<>();
        inRequest(() -> assertThat(books.future(KEY, source)).isNotDone());
        assertThat(stopped).containsExactly("request");

        source.complete("value");

        assertThat(stopped).containsExactly("request", LOAD);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubscribersLoadEndsOnceHoweverItEnds(boolean many) {
        Function<Mono<String>, Publisher<String>> call =
                source -> many ? books.flux(KEY, source) : books.mono(KEY, source);

        inContext(call.apply(Mono.error(new IllegalStateException())))
                .onErrorComplete()
                .blockLast();
        assertThat(stopped).containsExactly(LOAD + " > query", LOAD + " failed");
        stopped.clear();

        assertThat(inContext(call.apply(Mono.just("value"))).blockLast()).isEqualTo("value");
        assertThat(inContext(call.apply(Mono.just("a hit"))).blockLast()).isEqualTo("value");
        assertThat(stopped).containsExactly(LOAD + " > query", LOAD);
    }

    @Test
    void aCancelledLoadEnds() {
        inContext(books.mono(KEY, Mono.never())).subscribe().dispose();

        assertThat(stopped).containsExactly(LOAD + " > query", LOAD);
    }

    private void inRequest(Runnable work) {
        Observation.createNotStarted("request", registry).observe(work);
    }

    private Flux<String> inContext(Publisher<String> call) {
        Observation request = Observation.start("request", registry);
        return Flux.from(call).contextWrite(context -> context.put(ObservationThreadLocalAccessor.KEY, request));
    }

    static class Books {

        private final ObservationRegistry registry;

        Books(ObservationRegistry registry) {
            this.registry = registry;
        }

        public String query() {
            Observation.start("query", registry).stop();
            return "private value";
        }

        @Cacheable("books")
        public String plain(String key) {
            return query();
        }

        @Cacheable(cacheNames = "books", sync = true)
        public String sync(String key) {
            return query();
        }

        @Cacheable("books")
        public Map<String, String> bulk(@EachKey List<String> keys) {
            return Map.of(keys.get(0), query());
        }

        @CachePut("books")
        public String put(String key) {
            return query();
        }

        @Cacheable("books")
        public String failing(String key) {
            throw new IllegalStateException();
        }

        @Cacheable(cacheNames = "books", key = "#p0")
        public CompletableFuture<String> future(String key, CompletableFuture<String> source) {
            return source;
        }

        @Cacheable(cacheNames = "books", key = "#p0")
        public Mono<String> mono(String key, Mono<String> source) {
            return Mono.deferContextual(context -> {
                Observation.createNotStarted("query", registry)
                        .parentObservation(context.getOrDefault(ObservationThreadLocalAccessor.KEY, null))
                        .start()
                        .stop();
                return source;
            });
        }

        @Cacheable(cacheNames = "books", key = "#p0")
        public Flux<String> flux(String key, Mono<String> source) {
            return mono(key, source).flux();
        }
    }

    /** Notes each observation that stops, with its ancestors and all their tags. */
    static class Recorder implements ObservationHandler<Observation.Context> {

        final List<String> stopped = new ArrayList<>();
        String muted = "";

        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }

        @Override
        public void onStop(Observation.Context context) {
            stopped.add(path(context) + (context.getError() == null ? "" : " failed"));
        }

        private static String path(Observation.ContextView context) {
            String own = context.getName()
                    + context.getAllKeyValues().stream()
                            .map(tag -> "[%s='%s']".formatted(tag.getKey(), tag.getValue()))
                            .collect(Collectors.joining());
            return context.getParentObservation() == null
                    ? own
                    : path(context.getParentObservation().getContextView()) + " > " + own;
        }
    }

    @ImportAutoConfiguration({
        LruAutoConfiguration.class,
        LruDiagnosticsAutoConfiguration.class,
        LruMetricsAutoConfiguration.class
    })
    @Import({Books.class, Recorder.class})
    static class App {

        @Bean
        ObservationRegistry registry(Recorder recorder) {
            ObservationRegistry registry = ObservationRegistry.create();
            registry.observationConfig()
                    .observationHandler(recorder)
                    .observationPredicate((name, context) -> !recorder.muted.equals(name));
            return registry;
        }
    }
}

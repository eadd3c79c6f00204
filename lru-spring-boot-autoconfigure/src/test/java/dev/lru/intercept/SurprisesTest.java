package dev.lru.intercept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.freshness.Work;
import dev.lru.testing.Logs;
import jakarta.annotation.PostConstruct;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.InputStreamResource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the interceptor logs, and the values that it declines to store. */
class SurprisesTest {

    @EnableAsync
    static class Application {

        @Bean
        Executor taskExecutor() {
            return new SimpleAsyncTaskExecutor();
        }
    }

    @CacheConfig(cacheNames = "values")
    static class Values {

        @Cacheable(key = "#p0", condition = "#p0 != 'skipped'")
        public Object plain(String key, Supplier<?> body) {
            return body.get();
        }

        @Cacheable(key = "#p0", sync = true)
        public Object sync(String key, Supplier<?> body) {
            return body.get();
        }

        @Cacheable(key = "#p0")
        public Optional<?> optional(String key, Supplier<?> body) {
            return Optional.of(body.get());
        }

        @Cacheable(key = "#p0")
        public CompletableFuture<?> future(String key, Supplier<?> body) {
            return CompletableFuture.completedFuture(body.get());
        }

        @Cacheable(key = "#p0", sync = true)
        public CompletableFuture<?> syncFuture(String key, Supplier<?> body) {
            return CompletableFuture.completedFuture(body.get());
        }

        @Cacheable(key = "#p0")
        public Mono<?> mono(String key, Supplier<?> body) {
            return Mono.fromSupplier(body);
        }

        @Cacheable(key = "#p0", sync = true)
        public Mono<?> syncMono(String key, Supplier<?> body) {
            return Mono.fromSupplier(body);
        }

        @Cacheable(key = "#p0")
        public Flux<?> flux(String key, Supplier<?> body) {
            return Mono.fromSupplier(body).flux();
        }

        @Cacheable(key = "#p0", sync = true)
        public Flux<?> syncFlux(String key, Supplier<?> body) {
            return Mono.fromSupplier(body).flux();
        }

        @CachePut(key = "#p0")
        public Object put(String key, Supplier<?> body) {
            return body.get();
        }

        @CacheEvict(key = "#p0")
        public void evict(String key) {}

        @CacheEvict(allEntries = true)
        public void clear() {}

        @Async
        @Cacheable(key = "#p0")
        public Future<String> async(String key, Supplier<Future<String>> body) {
            return body.get();
        }

        @Cacheable(key = "#p0")
        public Future<String> plainFuture(String key, Supplier<Future<String>> body) {
            return body.get();
        }

        @Cacheable(cacheNames = "outer", key = "#p0")
        public Object around(String key, Supplier<?> body) {
            return body.get();
        }
    }

    interface Shape extends BiFunction<Values, Supplier<?>, Object> {}

    private static AnnotationConfigApplicationContext context;
    private static Values values;

    private final Logger logger = (Logger) LoggerFactory.getLogger("org.springframework.cache");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @BeforeAll
    static void start() {
        context = new AnnotationConfigApplicationContext(Application.class, Values.class, LruAutoConfiguration.class);
        values = context.getBean(Values.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @BeforeEach
    void listen() {
        values.clear();
        log.start();
        logger.addAppender(log);
    }

    @AfterEach
    void stopListening() {
        logger.setLevel(null);
        logger.detachAppender(log);
    }

    private List<String> logged() {
        return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }

    private static Lru<Object, Object> entries(String cache) {
        return context.getBean(LruCacheManager.class).getCache(cache).getNativeCache();
    }

    static Stream<Named<Shape>> shapes() {
        return Stream.of(
                named("plain", (values, body) -> values.plain("key", body)),
                named("sync", (values, body) -> values.sync("key", body)),
                named("optional", (values, body) -> values.optional("key", body).orElseThrow()),
                named("future", (values, body) -> values.future("key", body).join()),
                named(
                        "sync future",
                        (values, body) -> values.syncFuture("key", body).join()),
                named("Mono", (values, body) -> values.mono("key", body).block()),
                named(
                        "sync Mono",
                        (values, body) -> values.syncMono("key", body).block()),
                named("Flux", (values, body) -> values.flux("key", body).blockLast()),
                named(
                        "sync Flux",
                        (values, body) -> values.syncFlux("key", body).blockLast()));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void traceTellsEachMissAndHitOnceAndNeverTheValue(Shape shape) {
        logger.setLevel(Level.TRACE);

        shape.apply(values, () -> "secret");
        shape.apply(values, () -> "secret");

        assertThat(logged())
                .filteredOn(line -> !line.startsWith("Creating"))
                .containsExactly(
                        "No cache entry for key 'key' in cache(s) [values]",
                        "Cache entry for key 'key' found in cache(s) [values]");
        assertThat(logged()).noneMatch(line -> line.contains("secret"));
    }

    @Test
    void traceTellsWritesAndSkipsWithEachKeyOnOneLine() {
        logger.setLevel(Level.TRACE);

        values.put("two\nlines", () -> "secret");
        values.evict("key");
        values.clear();
        values.plain("skipped", () -> "secret");

        assertThat(logged().subList(0, 3))
                .containsExactly(
                        "Creating cache entry for key 'two?lines' in cache(s) [values]",
                        "Invalidating cache key [key] in cache(s) [values]",
                        "Invalidating entire cache in cache(s) [values]");
        assertThat(logged()).hasSize(4).last().asString().startsWith("Cache condition failed");
    }

    @Test
    void traceThatIsTurnedOnLaterReachesHitsToo() {
        values.plain("key", () -> "value");
        values.plain("key", () -> "value");
        assertThat(logged()).isEmpty();

        logger.setLevel(Level.TRACE);

        Work.until(() -> values.plain("key", () -> "again").equals("value") && !logged().isEmpty());
        assertThat(logged()).containsOnly("Cache entry for key 'key' found in cache(s) [values]");
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aValueThatCanBeReadOnlyOnceIsNeverStored(Shape shape) {
        List<Supplier<?>> kinds = List.of(
                () -> Stream.of(1),
                () -> IntStream.of(1),
                () -> List.of(1).iterator(),
                () -> new ByteArrayInputStream(new byte[1]),
                () -> new StringReader("text"),
                () -> new InputStreamResource(new ByteArrayInputStream(new byte[1])));
        for (Supplier<?> kind : kinds) {
            assertThat(shape.apply(values, kind)).isNotSameAs(shape.apply(values, kind));
            assertThat(entries("values").size()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void whatIsComputedFromSuchAValueIsStored(Shape shape) {
        entries("outer").clear();

        values.around("count", () -> ((Stream<?>) shape.apply(values, () -> Stream.of(1, 2))).count());

        assertThat(entries("outer").peek("count")).isEqualTo(2L);
    }

    @Test
    void aPutOfSuchAValueEvictsTheOldOne() {
        values.put("key", () -> "old");

        assertThat((Stream<?>) values.put("key", () -> Stream.of("new"))).hasSize(1);

        assertThat(entries("values").size()).isZero();
    }

    private static Future<String> done(Callable<String> work) {
        FutureTask<String> task = new FutureTask<>(work);
        task.run();
        return task;
    }

    @Test
    void aPlainFutureIsNeverStoredSoItsFailureDoesNotLast() throws Exception {
        Supplier<Future<String>> failing = () -> done(() -> {
            throw new IOException("down");
        });
        assertThatThrownBy(() -> Work.result(values.async("key", failing))).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> Work.result(values.plainFuture("key", failing)))
                .isInstanceOf(IOException.class);

        assertThat(Work.result(values.async("key", () -> done(() -> "first")))).isEqualTo("first");
        assertThat(Work.result(values.plainFuture("key", () -> done(() -> "second"))))
                .isEqualTo("second");
        assertThat(entries("values").size()).isZero();
    }

    @Test
    void aCompletableFutureThatIsDeclaredAsAPlainOneIsCachedByItsValue() throws Exception {
        assertThat(Work.result(values.async("key", () -> CompletableFuture.completedFuture("first"))))
                .isEqualTo("first");

        assertThat(Work.result(values.async("key", () -> CompletableFuture.completedFuture("second"))))
                .isEqualTo("first");
        assertThat(entries("values").peek("key")).isEqualTo("first");
    }

    record WarmUp(Values values) {

        @PostConstruct
        void warm() {
            values.plain("key", () -> "early");
            values.plain("other", () -> "early");
            values.evict("key");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aCallDuringStartUpIsNotCachedAndIsReportedOnce(CapturedOutput output) {
        try (var warmed =
                new AnnotationConfigApplicationContext(Values.class, WarmUp.class, LruAutoConfiguration.class)) {
            assertThat(warmed.getBean(Values.class).plain("other", () -> "late"))
                    .isEqualTo("late");
            assertThat(warmed.getBean(Values.class).plain("other", () -> "later"))
                    .isEqualTo("late");
        }

        assertThat(Logs.warnings(output))
                .filteredOn(line -> line.contains("was not cached"))
                .singleElement()
                .asString()
                .contains("Values.plain", "@PostConstruct", "ApplicationRunner");
    }
}

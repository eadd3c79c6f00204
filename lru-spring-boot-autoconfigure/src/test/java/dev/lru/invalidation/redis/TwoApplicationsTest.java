package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.PATIENT;
import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.RemovalListener;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Work;
import dev.lru.invalidation.LinkEvent;
import dev.lru.test.TestClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.cache.SpringCacheBasedUserCache;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;

/** Tags, derived values, hand-written caching and listeners, through real caches and a real Redis. */
class TwoApplicationsTest {

    private static final Deployment DEPLOYMENT = new Deployment();

    private static Instance writer;
    private static Instance reader;

    private final CompletableFuture<Void> testEnded = new CompletableFuture<>();

    static class Listeners {

        /** By the name of their cache. */
        final Map<String, RemovalListener<Object, Object>> present = new ConcurrentHashMap<>();

        @Bean
        LruCacheCustomizer listening() {
            return (name, builder) -> builder.removalListener((key, value, cause) ->
                    present.getOrDefault(name, (k, v, c) -> {}).onRemoval(key, value, cause));
        }

        @Bean
        TestClock clock() {
            return new TestClock();
        }
    }

    @BeforeAll
    static void start() throws IOException {
        int port = DEPLOYMENT.redis().port();
        writer = join(port);
        reader = join(port);
    }

    private static Instance join(int port) {
        return DEPLOYMENT
                .start(port, List.of(Tenants.class, Listeners.class), PATIENT, "lru.defaults.expire-after-write=1m")
                .awaitUp();
    }

    @BeforeEach
    void startEmpty() {
        Caller.current().serve(null);
        for (Instance instance : List.of(writer, reader)) {
            LruCacheManager caches = instance.context().getBean(LruCacheManager.class);
            caches.getCacheNames().stream()
                    .filter(name -> !name.equals("marker"))
                    .forEach(name -> caches.getCache(name).clear());
        }
        writer.awaitDeliveryTo(reader);
        reader.awaitDeliveryTo(writer);
    }

    @AfterEach
    void nothingWasClearedForSafety() {
        testEnded.complete(null);
        for (Instance instance : List.of(writer, reader)) {
            listeners(instance).clear();
            assertThat(instance.link().count(LinkEvent.SAFETY_CLEAR)).isZero();
        }
    }

    @AfterAll
    static void stop() throws Exception {
        DEPLOYMENT.close();
    }

    private static Tenants tenants(Instance instance) {
        return instance.context().getBean(Tenants.class);
    }

    private static Map<String, RemovalListener<Object, Object>> listeners(Instance instance) {
        return instance.context().getBean(Listeners.class).present;
    }

    private static List<Object> keys(Instance instance, String cache) {
        return instance.cache(cache).getNativeCache().oldestFirst();
    }

    private static String pageOfBooks(Object key, List<?> ids) {
        return tenants(reader).page(key, () -> tenants(reader).books(ids, "old"));
    }

    @Test
    void aTagSparesTheOtherNinetyNineTenants() {
        Tenants tenants = tenants(reader);
        for (int id = 0; id < 100; id++) {
            int tenant = id;
            tenants.page(tenant, () -> tenants.settings(tenant, () -> "old"));
        }

        tenants(writer).evictTenant(7);
        writer.awaitDeliveryTo(reader);

        List<Integer> others =
                IntStream.range(0, 100).filter(id -> id != 7).boxed().toList();
        assertThat(keys(reader, "tenants")).isEqualTo(others);
        assertThat(keys(reader, "pages")).isEqualTo(others);
    }

    @Test
    void derivedEntriesGoWithARemoteEvictOrPutOfAKeyThatTheyRead() {
        tenants(reader).page("outer", () -> pageOfBooks("first", List.of(1, 2)));
        pageOfBooks("second", List.of(3));
        pageOfBooks("third", List.of(4));

        tenants(writer).evictBooks(List.of(2, 404));
        writer.books().put(3, "new");
        writer.awaitDeliveryTo(reader);

        assertThat(reader.keys()).containsExactly(1, 4);
        assertThat(keys(reader, "pages")).containsExactly("third");
    }

    @Test
    void soTheyDoWithWhatTravelsAsAClear() {
        Object unstable = new Object();
        List<Runnable> writes = List.of(
                () -> writer.books().clear(),
                () -> writer.books().evictIf(key -> true),
                () -> writer.books().evict(unstable));
        tenants(reader).page("unrelated", () -> "kept");

        for (Runnable write : writes) {
            pageOfBooks("stable", List.of(1));
            pageOfBooks("unstable", List.of(unstable));
            write.run();
            writer.awaitDeliveryTo(reader);
            assertThat(keys(reader, "pages")).containsExactly("unrelated");
        }
    }

    @Test
    void aRemoteTagOrEvictBeatsALoadThatIsRunningHere() {
        Runnable writes = () -> Work.unchecked(() -> Work.elsewhere(() -> {
            tenants(writer).evictTenant(1);
            tenants(writer).evictBooks(List.of(1));
            writer.awaitDeliveryTo(reader);
            return null;
        }));
        for (int id : List.of(1, 2)) {
            tenants(reader).settings(id, () -> {
                writes.run();
                return "old";
            });
            tenants(reader).page(id, () -> {
                Object books = tenants(reader).books(List.of(id), "old");
                writes.run();
                return books;
            });
        }

        assertThat(keys(reader, "tenants")).containsExactly(2);
        assertThat(keys(reader, "pages")).containsExactly(2);
    }

    /** Each read waits for its put to arrive, which is when the two would evict each other. */
    private static void readInTurns(Consumer<Instance> read) {
        for (int turn = 0; turn < 10; turn++) {
            read.accept(writer);
            writer.awaitDeliveryTo(reader);
            read.accept(reader);
            reader.awaitDeliveryTo(writer);
        }
    }

    private static UserDetails user(String password) {
        return User.withUsername("ann").password(password).roles("READER").build();
    }

    @SuppressWarnings("deprecation") // A real encoder would only slow the test.
    private static void logIn(Instance instance, String password, AtomicInteger loads) {
        DaoAuthenticationProvider provider = new DaoAuthenticationProvider(name -> {
            loads.incrementAndGet();
            return user(password);
        });
        provider.setPasswordEncoder(NoOpPasswordEncoder.getInstance());
        provider.setUserCache(new SpringCacheBasedUserCache(instance.cache("users")));
        provider.authenticate(new UsernamePasswordAuthenticationToken("ann", password));
    }

    @Test
    void springSecuritysUserCacheLoadsOnceOnEachInstance() {
        AtomicInteger loads = new AtomicInteger();

        readInTurns(instance -> logIn(instance, "word", loads));

        assertThat(loads).hasValue(2);
    }

    @Test
    void soDoesCacheResult() {
        AtomicInteger loads = new AtomicInteger();

        readInTurns(instance -> tenants(instance).standard(1, () -> {
            loads.incrementAndGet();
            return "same";
        }));

        assertThat(loads).hasValue(2);
    }

    @Test
    void aPutAfterAMissEvictsACopyThatDiffersAndAnyOtherPutEvictsEvenTheSame() {
        AtomicInteger loads = new AtomicInteger();
        logIn(reader, "old word", loads);
        reader.awaitDeliveryTo(writer);

        logIn(writer, "new word", loads);
        writer.awaitDeliveryTo(reader);
        assertThat(keys(reader, "users")).isEmpty();

        logIn(reader, "new word", loads);
        reader.awaitDeliveryTo(writer);
        writer.cache("users").put("ann", user("new word"));
        writer.awaitDeliveryTo(reader);
        assertThat(keys(reader, "users")).isEmpty();
    }

    private CompletableFuture<Void> hangInListenerOf(Instance instance, String cache) {
        CompletableFuture<Void> hanging = new CompletableFuture<>();
        listeners(instance).put(cache, (key, value, cause) -> {
            hanging.complete(null);
            testEnded.join();
        });
        return hanging;
    }

    @Test
    void aHangingListenerDoesNotDelayTheLink() throws Exception {
        List<CompletableFuture<Void>> hanging = List.of(
                hangInListenerOf(reader, "books"),
                hangInListenerOf(reader, "pages"),
                hangInListenerOf(reader, "tenants"));
        pageOfBooks("page", List.of(1, 2));
        tenants(reader).settings(1, () -> "old");

        writer.books().clear();
        tenants(writer).evictTenant(1);
        for (CompletableFuture<Void> listener : hanging) {
            Work.result(listener);
        }
        reader.fill("a", "b");
        writer.books().evict("a");

        reader.awaitKeys("b");
    }

    @Test
    void norAnotherCachesExpiry() throws Exception {
        TestClock clock = reader.context().getBean(TestClock.class);
        CompletableFuture<Void> hanging = hangInListenerOf(reader, "books");
        CompletableFuture<Object> released = new CompletableFuture<>();
        listeners(reader).put("pages", (key, value, cause) -> released.complete(cause));
        reader.fill("a");
        clock.advance(Duration.ofMinutes(1));
        Work.result(hanging);

        tenants(reader).page(1, () -> "idle");
        clock.advance(Duration.ofMinutes(1));

        assertThat(Work.result(released)).hasToString("EXPIRED");
    }

    @Test
    void listenersRunAfterTheAnnouncement() throws Exception {
        List<Runnable> writes = List.of(
                () -> writer.cache("tenants").evict(1),
                () -> writer.cache("tenants").put(1, "new"),
                () -> writer.cache("tenants").clear(),
                () -> writer.cache("tenants").evictIf(key -> true),
                () -> tenants(writer).evictTenant(1));

        for (Runnable write : writes) {
            writer.cache("tenants").clear();
            writer.awaitDeliveryTo(reader);
            tenants(writer).settings(1, () -> "old");
            tenants(reader).settings(1, () -> "old");
            CompletableFuture<Void> arrived = new CompletableFuture<>();
            CompletableFuture<Void> listening = new CompletableFuture<>();
            listeners(writer).put("tenants", (key, value, cause) -> {
                listening.complete(null);
                CompletableFuture.anyOf(arrived, testEnded).join();
            });

            CompletableFuture<Object> written = Work.start(() -> {
                write.run();
                return null;
            });
            Work.result(listening);
            eventually(() -> assertThat(keys(reader, "tenants")).isEmpty());

            arrived.complete(null);
            Work.result(written);
        }
    }
}

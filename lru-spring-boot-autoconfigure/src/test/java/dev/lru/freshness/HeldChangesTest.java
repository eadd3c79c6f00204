package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.freshness.Shape.Stalled;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.TransactionStatus;

/** What a transaction holds back through Spring's {@code Cache}, and the bounds on it. */
class HeldChangesTest extends SharedApps {

    private static final int KEYS = 6;

    /** What the transaction sees, and the keys that it loaded after its own write, which it never publishes. */
    private record Model(Map<Integer, String> seen, Set<Integer> written, Set<Integer> unpublished) {

        Model copy() {
            return new Model(new HashMap<>(seen), new HashSet<>(written), new HashSet<>(unpublished));
        }

        void write(Predicate<Integer> keys) {
            IntStream.range(0, KEYS).boxed().filter(keys).forEach(key -> {
                seen.remove(key);
                written.add(key);
                unpublished.remove(key);
            });
        }
    }

    @Test
    void randomOperationsAndSavepointsAgreeWithAModel() {
        App app = app(Setup.jdbc());
        for (int seed = 0; seed < 300; seed++) {
            Caller.current().serve(null);
            Random random = new Random(seed);
            String description = "seed " + seed;
            Map<Integer, String> before = committed(app);
            AtomicReference<Model> model = new AtomicReference<>(new Model(before, Set.of(), Set.of()).copy());

            app.commit(status -> {
                List<Object> savepoints = new ArrayList<>();
                for (int step = random.nextInt(30); step > 0; step--) {
                    int choice = random.nextInt(10);
                    if (choice < 2) {
                        savepoints.add(status.createSavepoint());
                    } else if (choice < 4 && !savepoints.isEmpty()) {
                        savepoints
                                .subList(1 + random.nextInt(savepoints.size()), savepoints.size())
                                .clear();
                        status.rollbackToSavepoint(savepoints.get(savepoints.size() - 1));
                        model.get().seen().keySet().retainAll(committed(app).keySet());
                    } else {
                        operate(app.cache, model.get(), random, description + " step " + step);
                    }
                    for (int key = 0; key < KEYS; key++) {
                        assertThat(app.cache.get(key, String.class))
                                .as(description)
                                .isEqualTo(model.get().seen().get(key));
                    }
                }
                before.keySet().removeAll(model.get().written());
                assertThat(committed(app)).as(description).isEqualTo(before);
            });

            model.get().seen().keySet().removeAll(model.get().unpublished());
            assertThat(committed(app)).as(description).isEqualTo(model.get().seen());
        }
    }

    private static void operate(LruCache cache, Model model, Random random, String value) {
        Integer key = random.nextInt(KEYS);
        int choice = random.nextInt(12);
        boolean present = model.seen().containsKey(key);
        if (choice < 4) {
            cache.get(key, () -> value);
            if (model.seen().putIfAbsent(key, value) == null && model.written().contains(key)) {
                model.unpublished().add(key);
            }
        } else if (choice < 7) {
            cache.put(key, value);
            model.write(key::equals);
            model.seen().put(key, value);
        } else if (choice < 8) {
            assertThat(cache.putIfAbsent(key, value) != null).isEqualTo(present);
            if (model.seen().putIfAbsent(key, value) == null) {
                model.unpublished().remove(key);
            }
        } else if (choice < 10) {
            cache.evict(key);
            model.write(key::equals);
        } else if (choice < 11) {
            cache.evictIf(other -> (Integer) other % 3 == key % 3);
            model.write(other -> other % 3 == key % 3);
        } else {
            cache.clear();
            model.write(other -> true);
        }
    }

    private static Map<Integer, String> committed(App app) {
        Map<Integer, String> entries = new HashMap<>();
        app.lru.oldestFirst().forEach(key -> entries.put((Integer) key, (String) app.lru.peek(key)));
        return entries;
    }

    @Test
    void evictIfPresentActsAtOnceAndAgainAtTheCommit() {
        App app = app(Setup.jdbc());
        app.cache.put(1, "old");
        app.cache.put(3, "old");

        app.commit(status -> {
            assertThat(app.cache.evictIfPresent(1)).isTrue();
            assertThat(app.lru.oldestFirst()).containsExactly(3);
            app.cache.put(2, "own");
            assertThat(app.cache.evictIfPresent(2)).isTrue();
            assertThat(app.cache.evictIfPresent(2)).isFalse();
            app.cache.evict(3);
            assertThat(app.cache.evictIfPresent(3)).isFalse();
            app.findElsewhere(1);
        });

        assertThat(app.lru.size()).isZero();
    }

    @Test
    void invalidateActsAtOnceAndAgainAtTheCommit() {
        App app = app(Setup.jdbc());
        app.cache.put(1, "old");

        app.commit(status -> {
            assertThat(app.cache.invalidate()).isTrue();
            assertThat(app.lru.size()).isZero();
            assertThat(app.cache.invalidate()).isFalse();
            app.cache.put(2, "own");
            assertThat(app.cache.invalidate()).isTrue();
            app.findElsewhere(1);
        });

        assertThat(app.lru.size()).isZero();
    }

    @Test
    void aTransactionsWritesBeatItsOwnRunningLoads() {
        App app = app(Setup.jdbc());
        List<Consumer<TransactionStatus>> writes = List.of(
                status -> app.cache.put(1, "new"),
                status -> app.cache.evict(1),
                status -> app.cache.evictIf(key -> key.equals(1)),
                status -> app.cache.clear(),
                status -> status.rollbackToSavepoint(status.createSavepoint()));
        for (Consumer<TransactionStatus> write : writes) {
            app.rollBack(status -> {
                CompletableFuture<String> source = new CompletableFuture<>();
                CompletableFuture<String> caller = app.cache.retrieve(1, () -> source);

                write.accept(status);
                source.complete("late");

                assertThat(caller).isCompletedWithValue("late");
                assertThat(app.cache.get(1, () -> "new")).isEqualTo("new");
            });
        }
    }

    @Test
    void aTransactionsWriteSparesItsLoadsOfOtherKeys() {
        App app = app(Setup.jdbc());

        app.commit(status -> {
            CompletableFuture<String> source = new CompletableFuture<>();
            app.cache.retrieve(1, () -> source);
            app.cache.evict(2);
            source.complete("loaded");
        });

        assertThat(committed(app)).isEqualTo(Map.of(1, "loaded"));
    }

    @Test
    void aKeyThatTheTransactionEvictedCountsAsAMiss() {
        App app = app(Setup.jdbc());
        app.cache.put(1, "old");

        app.rollBack(status -> {
            app.cache.evict(1);
            assertThat(app.cache.get(1)).isNull();
        });

        assertThat(app.lru.stats().misses()).isOne();
    }

    @Test
    void eachCacheHasChangesOfItsOwn() {
        App app = app(Setup.jdbc());
        LruCache other = app.context.getBean(LruCacheManager.class).getCache("other");

        app.commit(status -> {
            app.cache.put(1, "here");
            assertThat(other.get(1)).isNull();
            other.put(1, "there");
        });

        assertThat(List.of(app.lru.peek(1), other.getNativeCache().peek(1))).containsExactly("here", "there");
    }

    @Test
    void aTransactionsCallersShareItsLoadOfTheSameKey() {
        App app = app(Setup.jdbc());

        app.commit(status -> {
            CompletableFuture<String> source = new CompletableFuture<>();
            app.cache.retrieve(1, () -> source);
            CompletableFuture<String> same = app.cache.retrieve(1, () -> CompletableFuture.completedFuture("again"));
            assertThat(app.cache.get(2, () -> "another")).isEqualTo("another");
            source.complete("shared");
            assertThat(same).isCompletedWithValue("shared");
        });

        assertThat(app.lru.stats().hits()).isEqualTo(1);
    }

    @Test
    void anOldValueStandsInOnlyUntilTheTransactionEvictsIt() {
        App app = app(Setup.jdbc("lru.defaults.expire-after-write=1m", "lru.defaults.stale-if-error=1h"));
        Callable<String> failing = () -> {
            throw new IOException("down");
        };
        app.cache.put(1, "old");
        app.clock.advance(Duration.ofMinutes(2));

        app.rollBack(status -> {
            assertThat(app.methods.plain(1, failing)).isEqualTo("old");
            app.cache.evict(1);
            assertThatThrownBy(() -> app.methods.plain(1, failing)).hasMessage("down");
        });
    }

    @Test
    void anEvictIfBeatsOtherThreadsLoadsAtItsCommit() throws Exception {
        App app = app(Setup.jdbc());
        Stalled matching = Shape.PLAIN.stall(app, 1);
        Stalled other = Shape.PLAIN.stall(app, 2);

        app.commit(status -> app.cache.evictIf(key -> key.equals(1)));
        matching.finish("old");
        other.finish("old");

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @Test
    void aPredicateThatFailsAtTheCommitClearsTheCache() {
        App app = app(Setup.jdbc());

        app.commit(status -> {
            app.cache.evictIf(key -> (Integer) key > 0);
            app.lru.put("not a number", "old");
        });

        assertThat(app.lru.size()).isZero();
    }

    @Test
    void anEvictIfVoidsOnlyTheMatchingLoadsOfOtherTransactions() {
        App app = app(Setup.jdbc());

        app.commit(status -> {
            app.find(1);
            app.find(2);
            app.lru.removeIf(key -> false);
            app.lru.removeIf(key -> key.equals(1));
        });

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @Test
    void aMillionKeysAreHeldInBoundedMemory() {
        App app = app(Setup.jdbc("lru.defaults.capacity=3"));
        app.cache.put("untouched", "old");

        app.commit(status -> {
            WeakReference<Object> firstKey = putFreshKey(app);
            for (int key = 0; key < 1_000_000; key++) {
                app.cache.put(key, "new");
            }
            Work.until(() -> {
                System.gc();
                return firstKey.refersTo(null);
            });
            assertThat(app.cache.get(999_996)).isNull();
        });

        assertThat(app.lru.oldestFirst()).containsExactly(999_997, 999_998, 999_999);
    }

    private static WeakReference<Object> putFreshKey(App app) {
        Object key = new Object();
        app.cache.put(key, "new");
        return new WeakReference<>(key);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void pastTheLimitEvictsBecomeAClear(int beyond) {
        App app = app(Setup.jdbc());
        List<App.Body> batches = List.of(
                status -> IntStream.range(0, 100_000 + beyond).forEach(app.cache::evict),
                status -> IntStream.range(0, 100 + beyond).forEach(id -> app.cache.evictIf(key -> key.equals(id))));
        for (App.Body batch : batches) {
            app.cache.put(0, "old");
            app.cache.put("untouched", "old");

            app.commit(batch);

            assertThat(app.lru.oldestFirst()).isEqualTo(beyond == 0 ? List.of("untouched") : List.of());
        }
    }

    @Test
    void heldValuesStayWithinTheWeightBound() {
        App app = app(Setup.jdbc("lru.defaults.max-weight=25KB"));
        app.cache.put(4, "old");

        app.commit(status -> {
            app.cache.put(1, new byte[10_000]);
            app.cache.put(1, new byte[10_000]);
            app.cache.put(2, new byte[10_000]);
            assertThat(app.cache.get(1)).isNotNull();
            app.cache.put(3, new byte[10_000]);
            app.cache.put(4, new byte[30_000]);
            assertThat(Stream.of(1, 2, 3, 4).filter(key -> app.cache.get(key) != null))
                    .containsExactly(1, 3);
        });

        assertThat(app.lru.oldestFirst()).containsExactly(1, 3);
        assertThat(app.lru.stats().refusals()).isEqualTo(1);
    }

    @Test
    void aHeldValueExpires() {
        App app = app(Setup.jdbc("lru.defaults.expire-after-write=1m"));

        app.commit(status -> {
            app.cache.put(1, "put");
            app.find(2);
            app.clock.advance(Duration.ofSeconds(59));
            assertThat(app.cache.get(1)).isNotNull();
            app.find(3);
            app.clock.advance(Duration.ofSeconds(1));
            assertThat(app.cache.get(1)).isNull();
        });

        assertThat(app.lru.oldestFirst()).containsExactly(3);
        app.clock.advance(Duration.ofSeconds(59));
        assertThat(app.lru.size())
                .as("its lifetime began at the load, not at the commit")
                .isZero();
    }

    @Test
    void aHeldKeyThatIsMutatedBreaksNothing() {
        App app = app(Setup.jdbc("lru.defaults.capacity=3"));
        List<Integer> key = new ArrayList<>();

        app.commit(status -> {
            app.cache.put(key, "put");
            key.add(1);
            IntStream.rangeClosed(1, 6).forEach(id -> app.cache.put(id, "put"));
        });

        assertThat(app.lru.oldestFirst()).containsExactly(4, 5, 6);
    }
}

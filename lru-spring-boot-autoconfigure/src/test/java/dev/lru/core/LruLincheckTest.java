package dev.lru.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every concurrent history must equal some sequential one on a {@link LinkedHashMap}, order and counts included. */
public class LruLincheckTest {

    /** Raise it for a longer search: {@code -Dlincheck.effort=5}. */
    private static final int EFFORT = Integer.getInteger("lincheck.effort", 1);

    private static final int CAPACITY = 2;
    private static final int MAX_WEIGHT = 3;

    /** One short of the engine's read buffer, so that it fills while the threads race. */
    private static final int READS_BEFORE = 255;

    /** With these the engine's first table is full, so that a new key moves every entry to a larger one. */
    private static final List<Integer> FILLERS = List.of(11, 12, 13, 14, 15);

    static Stream<Arguments> caches() {
        return Stream.of(
                Arguments.of(Plain.class, PlainModel.class),
                Arguments.of(Weighted.class, WeightedModel.class),
                Arguments.of(Growing.class, GrowingModel.class));
    }

    /** The model checker would spend its whole search inside the loops of these, or could not follow their threads. */
    static Stream<Arguments> cachesForStressOnly() {
        return Stream.of(
                Arguments.of(AfterManyReads.class, AfterManyReadsModel.class),
                Arguments.of(Expiring.class, ExpiringModel.class),
                Arguments.of(KeepingRecent.class, KeepingRecentAlone.class),
                Arguments.of(Loading.class, LoadingModel.class));
    }

    @ParameterizedTest
    @MethodSource({"caches", "cachesForStressOnly"})
    void isLinearizableUnderStress(Class<?> cache, Class<?> model) {
        stress().sequentialSpecification(model).check(cache);
    }

    @ParameterizedTest
    @MethodSource("caches")
    void isLinearizableInEveryInterleavingTried(Class<?> cache, Class<?> model) throws NoSuchMethodException {
        ModelCheckingOptions options = new ModelCheckingOptions()
                .threads(2)
                .actorsBefore(0)
                .actorsPerThread(2)
                .actorsAfter(2)
                .iterations(2 * EFFORT)
                .invocationsPerIteration(100 * EFFORT)
                // Backing off changes nothing in the cache, and its spins would count as an endless loop.
                .addGuarantee(
                        forClasses("dev.lru.core.internal.Backoff").allMethods().ignore())
                .sequentialSpecification(model);
        // The races that matter most: a hit against the eviction, the replacement and the removal of its entry.
        options.addCustomScenario(race(List.of(get(1)), List.of(put(3, 1))));
        options.addCustomScenario(race(List.of(get(1), get(2)), List.of(put(1, 2))));
        options.addCustomScenario(race(List.of(get(1)), List.of(call("remove", 1), put(3, 1))));
        options.addCustomScenario(race(List.of(get(1), put(3, 1)), List.of(get(2), call("oldestFirst"))));
        options.check(cache);
    }

    private static StressOptions stress() {
        return new StressOptions()
                .threads(3)
                .actorsBefore(0)
                .actorsPerThread(3)
                .actorsAfter(3)
                .iterations(7 * EFFORT)
                .invocationsPerIteration(400);
    }

    private static ExecutionScenario race(List<Actor> first, List<Actor> second) throws NoSuchMethodException {
        return new ExecutionScenario(List.of(), List.of(first, second), List.of(call("oldestFirst")), null);
    }

    private static Actor get(int key) throws NoSuchMethodException {
        return call("get", key);
    }

    private static Actor put(int key, int value) throws NoSuchMethodException {
        return call("put", key, value);
    }

    private static Actor call(String operation, Integer... arguments) throws NoSuchMethodException {
        Class<?>[] types = Collections.nCopies(arguments.length, int.class).toArray(Class<?>[]::new);
        return new Actor(Operations.class.getMethod(operation, types), List.of(arguments));
    }

    /** Starts with two of the three keys. A value is also its entry's weight, and 4 is oversized. */
    @Param(name = "key", gen = IntGen.class, conf = "1:3")
    @Param(name = "value", gen = IntGen.class, conf = "1:4")
    public abstract static class Operations {

        final Lru<Integer, Integer> cache;

        Operations(LruBuilder<Integer, Integer> builder) {
            cache = builder.build();
            cache.put(1, 1);
            cache.put(2, 2);
        }

        @Operation
        public Integer get(@Param(name = "key") int key) {
            return cache.get(key);
        }

        @Operation
        public void put(@Param(name = "key") int key, @Param(name = "value") int value) {
            cache.put(key, value);
        }

        @Operation
        public boolean remove(@Param(name = "key") int key) {
            return cache.remove(key);
        }

        @Operation
        public List<Integer> oldestFirst() {
            return cache.oldestFirst();
        }
    }

    public static class Plain extends Operations {
        public Plain() {
            super(Lru.<Integer, Integer>builder().capacity(CAPACITY));
        }

        @Operation
        public Integer peek(@Param(name = "key") int key) {
            return cache.peek(key);
        }

        @Operation
        public int size() {
            return cache.size();
        }

        @Operation
        public void clear() {
            cache.clear();
        }
    }

    public static class Weighted extends Operations {
        public Weighted() {
            super(Lru.<Integer, Integer>builder().maxWeight(MAX_WEIGHT).weigher((key, value) -> value));
        }

        @Operation
        public long weight() {
            return cache.weight();
        }
    }

    public static class Growing extends Operations {
        public Growing() {
            super(Lru.builder());
            FILLERS.forEach(key -> cache.put(key, 1));
            cache.get(1);
        }
    }

    public static class AfterManyReads extends Operations {
        public AfterManyReads() {
            super(Lru.<Integer, Integer>builder().capacity(CAPACITY));
            for (int read = 0; read < READS_BEFORE; read++) {
                cache.get(1);
            }
        }

        @Operation
        public long hits() {
            return cache.stats().hits();
        }
    }

    /** The first tick ends the life of key 2, and the second that of key 1. What is put later outlives the test. */
    public static class Expiring extends Operations {

        private final AtomicLong clock;

        public Expiring() {
            this(new AtomicLong(), new AtomicInteger(2));
        }

        private Expiring(AtomicLong clock, AtomicInteger shortLived) {
            super(Lru.<Integer, Integer>builder()
                    .capacity(CAPACITY)
                    .clock(clock::get)
                    .lifetime((key, value) ->
                            Duration.ofSeconds(shortLived.get() > 0 ? shortLived.getAndDecrement() : 1_000)));
            this.clock = clock;
            // Or the background thread would keep every instance busy.
            cache.close();
        }

        @Operation
        public void tick() {
            clock.addAndGet(TimeUnit.SECONDS.toNanos(1));
        }
    }

    /** Full, and free to choose either of its two older entries. */
    public static class KeepingRecent extends Operations {

        public KeepingRecent() {
            super(Lru.<Integer, Integer>builder().capacity(4).keepRecent(2).clock(() -> 0));
            List.of(11, 12).forEach(key -> cache.put(key, 1));
            List.of(1, 1, 2).forEach(cache::get);
        }

        @Operation
        public void add(@Param(gen = IntGen.class, conf = "11:14") int key) {
            put(key, 1);
        }
    }

    /** No model knows the learned order, so the cache on one thread is its own, and is held to rule 16. */
    public static class KeepingRecentAlone extends KeepingRecent {

        @Override
        public void put(int key, int value) {
            List<Integer> before = cache.oldestFirst();
            super.put(key, value);
            assertThat(cache.oldestFirst()).containsAll(before.subList(Math.max(0, before.size() - 2), before.size()));
        }
    }

    /** Two callers load one key. A load is two steps, so that writes can come between them. */
    public static class Loading {

        private final Lru<Integer, Integer> cache =
                Lru.<Integer, Integer>builder().build();
        private final List<CompletableFuture<Integer>> sources = Arrays.asList(null, null);

        @Operation(nonParallelGroup = "first")
        public String stepOfFirst() {
            return step(0);
        }

        @Operation(nonParallelGroup = "second")
        public String stepOfSecond() {
            return step(1);
        }

        private String step(int caller) {
            CompletableFuture<Integer> running = sources.set(caller, null);
            if (running != null) {
                running.complete(caller);
                return "ended";
            }
            cache.getAsync(1, key -> {
                sources.set(caller, new CompletableFuture<>());
                return sources.get(caller);
            });
            return sources.get(caller) != null ? "began" : "hit or joined";
        }

        @Operation
        public Integer get() {
            return cache.get(1);
        }

        @Operation
        public void put() {
            cache.put(1, 9);
        }

        @Operation
        public boolean remove() {
            return cache.remove(1);
        }
    }

    public static class LoadingModel {

        private final boolean[] loading = new boolean[2];
        private Integer value;

        /** The caller whose load no write has overtaken. */
        private Integer current;

        public String stepOfFirst() {
            return step(0);
        }

        public String stepOfSecond() {
            return step(1);
        }

        private String step(int caller) {
            if (loading[caller]) {
                loading[caller] = false;
                if (current != null && current == caller) {
                    value = caller;
                    current = null;
                }
                return "ended";
            }
            if (value != null || current != null) {
                return "hit or joined";
            }
            loading[caller] = true;
            current = caller;
            return "began";
        }

        public Integer get() {
            return value;
        }

        public void put() {
            value = 9;
            current = null;
        }

        public boolean remove() {
            boolean present = value != null;
            value = null;
            current = null;
            return present;
        }
    }

    public static class PlainModel {

        // In order of insertion, so that peek need not promote.
        private final Map<Integer, Integer> entries = new LinkedHashMap<>();
        private long hits;

        public PlainModel() {
            entries.put(1, 1);
            entries.put(2, 2);
        }

        public Integer get(int key) {
            Integer value = entries.remove(key);
            if (value != null) {
                hits++;
                entries.put(key, value);
            }
            return value;
        }

        public void put(int key, int value) {
            entries.remove(key);
            entries.put(key, value);
            while (isOverfull()) {
                entries.remove(oldestFirst().get(0));
            }
        }

        public boolean remove(int key) {
            return entries.remove(key) != null;
        }

        public List<Integer> oldestFirst() {
            return List.copyOf(entries.keySet());
        }

        public Integer peek(int key) {
            return entries.get(key);
        }

        public int size() {
            return entries.size();
        }

        public void clear() {
            entries.clear();
        }

        public long weight() {
            return entries.values().stream().mapToLong(Integer::longValue).sum();
        }

        public long hits() {
            return hits;
        }

        boolean isOverfull() {
            return size() > CAPACITY;
        }
    }

    public static class WeightedModel extends PlainModel {
        @Override
        public void put(int key, int value) {
            if (value > MAX_WEIGHT) {
                remove(key);
            } else {
                super.put(key, value);
            }
        }

        @Override
        boolean isOverfull() {
            return weight() > MAX_WEIGHT;
        }
    }

    public static class ExpiringModel extends PlainModel {

        private final Set<Integer> original = new HashSet<>(Set.of(1, 2));
        private int ticks;

        @Override
        public void put(int key, int value) {
            original.remove(key);
            super.put(key, value);
        }

        public void tick() {
            int due = 2 - ticks++;
            if (original.remove(due)) {
                remove(due);
            }
        }
    }

    public static class GrowingModel extends PlainModel {
        public GrowingModel() {
            FILLERS.forEach(key -> put(key, 1));
            get(1);
        }

        @Override
        boolean isOverfull() {
            return false;
        }
    }

    public static class AfterManyReadsModel extends PlainModel {
        public AfterManyReadsModel() {
            for (int read = 0; read < READS_BEFORE; read++) {
                get(1);
            }
        }
    }
}

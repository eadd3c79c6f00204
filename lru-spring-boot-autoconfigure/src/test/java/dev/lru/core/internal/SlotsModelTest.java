package dev.lru.core.internal;

import static dev.lru.core.load.Work.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.RemovalCause;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** Entries keep their times, weights, labels and digests while their slots are freed, moved and used again. */
class SlotsModelTest {

    private static final int KEYS = 400;
    private static final int LABELS = 12;
    private static final long LIFETIME = 3_000;
    private static final long MAX_WEIGHT = 1_500;

    /** A value, which is also its own writer. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Value(long weight, long[] labels, long deadline, long writtenAt) implements Guard {

        long expiresAt() {
            return Math.min(deadline, writtenAt + LIFETIME);
        }

        boolean has(long label) {
            return Arrays.binarySearch(labels, label) >= 0;
        }
    }

    private static final class Run {
        final TestClock clock = new TestClock();
        final Map<Integer, Value> model = new LinkedHashMap<>();
        final List<Object> victims = new ArrayList<>();
        final Random random;
        final boolean exact;
        final Lru<Object, Object> lru;
        final Entries entries;

        Run(long seed, boolean exact) {
            this.exact = exact;
            random = new Random(seed);
            lru = Lru.builder()
                    .maxWeight(MAX_WEIGHT)
                    .weigher((key, value) -> ((Value) value).weight())
                    .expireAfterWrite(Duration.ofNanos(LIFETIME))
                    .keepRecentShare(exact ? 1 : 0.1)
                    .clock(clock)
                    .removalListener((key, value, cause) -> {
                        if (cause == RemovalCause.WEIGHT) {
                            victims.add(key);
                        }
                    })
                    .build();
            entries = Entries.of(lru);
            entries.guardWith(new Guard() {
                @Override
                public long digest(Object key) {
                    return digestOf((Integer) key);
                }
            });
        }

        /** Some keys have none, and the others share one in pairs. */
        static long digestOf(int key) {
            return key % 7 == 0 ? 0 : (key / 2 + 1) * 0x9E3779B97F4A7C15L;
        }

        static long label(int number) {
            return (number + 1L) << 39;
        }

        void step(boolean growing) {
            int key = random.nextInt(KEYS);
            int choice = random.nextInt(100);
            if (choice < (growing ? 75 : 10)) {
                put(key);
            } else if (choice < (growing ? 90 : 40)) {
                Value held = model.remove(key);
                assertThat(entries.get(key)).isSameAs(held == null ? ABSENT : held);
                model.compute(key, (same, absent) -> held);
            } else if (choice < (growing ? 94 : 60)) {
                invalidate(new Invalidation.OfKey(entries.key(key)), (held, value) -> held == key);
            } else if (choice < (growing ? 100 : 80)) {
                long digest = digestOf(key);
                invalidate(new Invalidation.OfDigest(digest), (held, value) -> digest != 0 && digestOf(held) == digest);
            } else if (choice < 90) {
                long first = label(random.nextInt(LABELS));
                long second = label(random.nextInt(4 * LABELS));
                invalidate(
                        new Invalidation.OfLabels(first, second, null),
                        (held, value) -> value.has(first) || value.has(second));
            } else {
                clock.advance(Duration.ofNanos(random.nextInt(100)));
            }
            clock.advance(Duration.ofNanos(1));
            model.values().removeIf(value -> value.expiresAt() <= entries.now());
        }

        void put(int key) {
            long now = entries.now();
            Value value = new Value(
                    random.nextInt(12),
                    random.ints(random.nextInt(4), 0, LABELS)
                            .distinct()
                            .sorted()
                            .mapToLong(Run::label)
                            .toArray(),
                    random.nextBoolean() ? Lifetimes.NEVER : now + 1 + random.nextLong(2 * LIFETIME),
                    now);
            entries.write(entries.prepare(Write.Kind.PUT, entries.key(key), value, null, value));
            model.remove(key);
            model.put(key, value);
            for (Object victim : victims) {
                assertThat(weight()).isGreaterThan(MAX_WEIGHT);
                if (exact) {
                    assertThat(victim).isEqualTo(model.keySet().iterator().next());
                }
                assertThat(model.remove((Integer) victim)).isNotNull();
            }
            victims.clear();
        }

        void invalidate(Invalidation invalidation, BiPredicate<Integer, Value> goes) {
            int before = model.size();
            model.entrySet().removeIf(entry -> goes.test(entry.getKey(), entry.getValue()));
            assertThat(entries.invalidate(invalidation, RemovalReason.EXPLICIT, Guard.NONE))
                    .isEqualTo(before - model.size());
        }

        long weight() {
            return model.values().stream().mapToLong(Value::weight).sum();
        }

        /** Returns how many slots there are. */
        int compare() {
            assertThat(lru.oldestFirst()).isEqualTo(List.copyOf(model.keySet()));
            assertThat(lru.weight()).isEqualTo(weight());
            Engines.checkInvariants(lru);
            Store store = Engine.of(lru).store;
            return Inspection.of(lru).read(state -> {
                model.forEach((key, value) -> {
                    Entry entry = store.slots.entry(store.slots.table.find(key, Hashes.of(key)));
                    assertThat(entry.value()).isSameAs(value);
                    assertThat(entry.labels()).isEqualTo(value.labels());
                    assertThat(entry.freshUntil()).isEqualTo(value.expiresAt());
                });
                return state.slots();
            });
        }
    }

    @Test
    void inExactOrder() {
        check(3, true);
    }

    @Test
    void withKeepRecent() {
        check(4, false);
    }

    private static void check(long seed, boolean exact) {
        Run run = new Run(seed, exact);
        for (int wave = 0; wave < 8; wave++) {
            int[] slots = new int[2];
            for (int step = 0; step < 1_200; step++) {
                run.step(step < 900);
                if (step % 60 == 59) {
                    slots[step / 900] = run.compare();
                }
            }
            assertThat(slots[1]).as("slots after compaction").isLessThan(slots[0] * 3 / 4);
        }
        run.lru.close();
    }
}

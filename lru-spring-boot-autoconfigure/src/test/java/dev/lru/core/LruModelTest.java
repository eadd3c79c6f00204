package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.inspect.EntryInfo;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.internal.CheckedCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every feature at once against a linked map, at sizes that make the arrays grow and shrink and the buffer fill. */
@ExtendWith(CheckedCaches.class)
class LruModelTest {

    private static final long NEVER = Long.MAX_VALUE / 4;

    record Value(int id, int weight, Long lifetime) {}

    private static final class Held {
        Value value;
        long written;
        long used;
    }

    private final AtomicLong now = new AtomicLong();
    private final Map<Integer, Held> model = new LinkedHashMap<>();
    private final List<String> expectedRemovals = new ArrayList<>();
    private final List<String> removals = new ArrayList<>();
    private int capacity;
    private long maxWeight;
    private long afterWrite;
    private long afterAccess;
    private long hits;
    private long misses;
    private long puts;
    private long evictions;
    private long refusals;

    static IntStream seeds() {
        return IntStream.range(0, 32);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheModel(int seed) {
        Random random = new Random(seed);
        boolean weighted = (seed & 1) != 0;
        boolean ownLifetimes = (seed & 8) != 0;
        capacity = 1 + random.nextInt(300);
        maxWeight = weighted ? 600 : NEVER;
        afterWrite = (seed & 2) != 0 ? 3_000 : NEVER;
        afterAccess = (seed & 4) != 0 ? 1_500 : NEVER;
        Lru<Integer, Value> lru = build(weighted, ownLifetimes);
        for (int step = 0; step < 6_000; step++) {
            int key = random.nextInt(400);
            int choice = random.nextInt(1_000);
            now.addAndGet(choice == 0 ? 1_000 : 1);
            expire();
            if (choice < 400) {
                assertThat(lru.get(key)).isEqualTo(get(key));
            } else if (choice < 900) {
                int weight = !weighted ? 1 : random.nextInt(50) == 0 ? random.nextInt(900) : random.nextInt(8);
                Long lifetime = ownLifetimes && random.nextBoolean() ? 1L + random.nextInt(4_000) : null;
                Value value = new Value(step, weight, lifetime);
                lru.put(key, value);
                put(key, value);
            } else if (choice < 970) {
                assertThat(lru.remove(key)).isEqualTo(remove(key, RemovalCause.EXPLICIT));
            } else if (choice < 995) {
                compare(lru, key);
            } else {
                rarely(lru, random, weighted);
            }
        }
        compare(lru, 0);
        lru.close();
        synchronized (removals) {
            assertThat(removals.stream().sorted().toList())
                    .isEqualTo(expectedRemovals.stream().sorted().toList());
        }
    }

    private Lru<Integer, Value> build(boolean weighted, boolean ownLifetimes) {
        LruBuilder<Integer, Value> builder = Lru.<Integer, Value>builder()
                .capacity(capacity)
                .clock(now::get)
                .removalListener((key, value, cause) -> {
                    synchronized (removals) {
                        removals.add(value.id() + " " + cause);
                    }
                });
        if (weighted) {
            builder.maxWeight(maxWeight).weigher((key, value) -> value.weight());
        }
        if (afterWrite != NEVER) {
            builder.expireAfterWrite(Duration.ofNanos(afterWrite));
        }
        if (afterAccess != NEVER) {
            builder.expireAfterAccess(Duration.ofNanos(afterAccess));
        }
        if (ownLifetimes) {
            builder.lifetime((key, value) -> value.lifetime() == null ? null : Duration.ofNanos(value.lifetime()));
        }
        Lru<Integer, Value> lru = checked(builder.build());
        // The background thread would race with the clock that this test steps.
        lru.close();
        return lru;
    }

    private void rarely(Lru<Integer, Value> lru, Random random, boolean weighted) {
        switch (random.nextInt(weighted ? 5 : 4)) {
            case 0 -> {
                lru.clear();
                List.copyOf(model.keySet()).forEach(key -> remove(key, RemovalCause.EXPLICIT));
            }
            case 1 -> {
                List<Integer> matching =
                        model.keySet().stream().filter(key -> key % 8 != 0).toList();
                assertThat(lru.removeIf(key -> key % 8 != 0)).isEqualTo(matching.size());
                matching.forEach(key -> remove(key, RemovalCause.EXPLICIT));
            }
            case 2 -> {
                for (int i = 0; i < 700; i++) {
                    int key = random.nextInt(400);
                    assertThat(lru.get(key)).isEqualTo(get(key));
                }
            }
            case 3 -> {
                capacity = 1 + random.nextInt(300);
                lru.resize(capacity);
            }
            default -> {
                maxWeight = random.nextInt(1_000);
                lru.resizeWeight(maxWeight);
            }
        }
        makeRoom();
    }

    private void compare(Lru<Integer, Value> lru, int key) {
        List<Integer> order = List.copyOf(model.keySet());
        assertThat(lru.oldestFirst()).isEqualTo(order);
        assertThat(lru.size()).isEqualTo(order.size());
        assertThat(lru.weight()).isEqualTo(weight());
        assertThat(lru.capacity()).isEqualTo(capacity);
        assertThat(lru.stats()).isEqualTo(new LruStats(hits, misses, puts, evictions, refusals, 0));
        Held held = model.get(key);
        assertThat(lru.peek(key)).isEqualTo(held == null ? null : held.value);
        EntryInfo info = Inspection.of(lru).inspect(key);
        assertThat(info == null ? -1 : info.rank()).isEqualTo(order.indexOf(key));
        if (held != null) {
            long left = expiresAt(held) >= NEVER ? Long.MAX_VALUE : expiresAt(held) - now.get();
            assertThat(info.nanosLeft()).isEqualTo(left);
            assertThat(info.weight()).isEqualTo(held.value.weight());
        }
    }

    private Value get(int key) {
        Held held = model.remove(key);
        if (held == null) {
            misses++;
            return null;
        }
        hits++;
        held.used = now.get();
        model.put(key, held);
        return held.value;
    }

    private void put(int key, Value value) {
        remove(key, RemovalCause.REPLACED);
        if (value.weight() > maxWeight) {
            refusals++;
            return;
        }
        Held held = new Held();
        held.value = value;
        held.written = now.get();
        held.used = now.get();
        model.put(key, held);
        puts++;
        makeRoom();
    }

    private void makeRoom() {
        while (weight() > maxWeight || model.size() > capacity) {
            evictions++;
            remove(
                    model.keySet().iterator().next(),
                    weight() > maxWeight ? RemovalCause.WEIGHT : RemovalCause.CAPACITY);
        }
    }

    private void expire() {
        model.keySet().stream()
                .filter(key -> expiresAt(model.get(key)) <= now.get())
                .sorted(Comparator.naturalOrder())
                .toList()
                .forEach(key -> {
                    evictions++;
                    remove(key, RemovalCause.EXPIRED);
                });
    }

    private long expiresAt(Held held) {
        long lifetime = Math.min(afterWrite, held.value.lifetime() == null ? NEVER : held.value.lifetime());
        return Math.min(held.written + lifetime, held.used + afterAccess);
    }

    private boolean remove(int key, RemovalCause cause) {
        Held held = model.remove(key);
        if (held != null) {
            expectedRemovals.add(held.value.id() + " " + cause);
        }
        return held != null;
    }

    private long weight() {
        return model.values().stream().mapToLong(held -> held.value.weight()).sum();
    }
}

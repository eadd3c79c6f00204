package dev.lru.contract;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Clear;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Sequences drawn from a seed, with somewhat more keys than fit, so that hits and evictions are both common. */
final class RandomSequences {

    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final long seed;
    private final Set<Feature> features;
    // Random's algorithm is specified, so a seed gives the same sequences on every JDK.
    private final Random random;
    private int drawn;

    RandomSequences(long seed, Set<Feature> features) {
        this.seed = seed;
        this.features = features;
        this.random = new Random(seed);
    }

    Sequence next(int steps) {
        Bounds settings = settings();
        int keys = settings.capacity() + between(1, settings.capacity() + 2);
        int getsInHundred = between(20, 90);
        List<CacheAction> operations = new ArrayList<>();
        for (int step = 1; step <= steps; step++) {
            long key = between(1, keys);
            operations.add(random.nextInt(100) < getsInHundred ? new Get(key) : change(settings, key, step));
        }
        return new Sequence("random sequence " + ++drawn + " of seed " + seed, settings, operations);
    }

    private Bounds settings() {
        // Most caches are tiny, where edge cases are dense; some are large enough for a table to grow.
        int capacity = between(1, random.nextInt(4) == 0 ? 48 : 6);
        return new Bounds(
                capacity,
                uses(Feature.WEIGHT) ? between(1, 6 * capacity) : Bounds.NONE,
                uses(Feature.EXPIRE_AFTER_WRITE) ? between(1, 20) * SECOND : Bounds.NONE,
                uses(Feature.EXPIRE_AFTER_ACCESS) ? between(1, 20) * SECOND : Bounds.NONE,
                uses(Feature.KEEP_RECENT) ? between(1, between(1, capacity + 1)) : Bounds.ALL);
    }

    private CacheAction change(Bounds settings, long key, int step) {
        int roll = random.nextInt(200);
        if (roll == 0) {
            return new Clear();
        }
        if (roll < 25) {
            return new Remove(key);
        }
        if (roll < 65 && settings.isExpiring()) {
            return new Advance(between(1, 4) * SECOND);
        }
        return new Put(key, step, settings.isWeighted() ? weight((int) settings.maxWeight()) : 1);
    }

    private int weight(int maxWeight) {
        return between(1, random.nextInt(8) == 0 ? maxWeight + 3 : 6);
    }

    private boolean uses(Feature feature) {
        return features.contains(feature) && random.nextBoolean();
    }

    private int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }
}

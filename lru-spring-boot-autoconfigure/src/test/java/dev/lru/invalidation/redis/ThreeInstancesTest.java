package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.redis.Shelves.Way;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Random reads and writes on three instances over one database, while Redis and the network fail in turn. */
class ThreeInstancesTest {

    private static final Duration BOUND = Duration.ofSeconds(2);
    private static final long SEED = 7;

    private record Version(int row, int number) {}

    @RegisterExtension
    final Deployment deployment = new Deployment();

    /** When each version stopped being allowed to stay cached, not counting the bound. */
    private final Map<Version, Long> evictedAt = new ConcurrentHashMap<>();
    /** Versions replaced by a sender that is cut off. Their bound starts when its link returns. */
    private final Queue<Version> held = new ConcurrentLinkedQueue<>();

    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private volatile Instance cutOff;
    private volatile boolean running = true;

    @Test
    void noReadBreaksTheBoundAndEveryCachedValueEndsEqualToItsRow() throws Exception {
        RedisServer redis = deployment.redis();
        Cable cable = deployment.cableTo(redis);
        List<Instance> instances = List.of(join(cable.port()), join(redis.port()), join(redis.port()));
        ExecutorService threads = Executors.newCachedThreadPool();
        deployment.own(threads::shutdownNow);
        List<Future<?>> traffic = new ArrayList<>();
        for (Instance instance : instances) {
            Random random = new Random(SEED + traffic.size());
            traffic.add(threads.submit(() -> readAndWrite(instance, random)));
        }
        eventually(() -> assertThat(evictedAt).hasSizeGreaterThan(20));

        redis.kill();
        outlastTheBound();
        redis.start();
        instances.forEach(Instance::awaitUp);

        redis.pause();
        outlastTheBound();
        redis.resume();
        instances.forEach(Instance::awaitUp);

        cutOff = instances.get(0);
        cable.cut();
        outlastTheBound();
        cable.mend();
        instances.forEach(Instance::awaitUp);
        cutOff = null;
        held.forEach(version -> evictedAt.put(version, System.nanoTime()));

        assertThat(redis.command("CLIENT KILL TYPE pubsub")).isNotEqualTo(":0");
        outlastTheBound();
        running = false;
        for (Future<?> each : traffic) {
            each.get();
        }

        assertThat(violations).isEmpty();
        for (Instance instance : instances) {
            eventually(() -> assertThat(instance.link().waiting()).isZero());
            instances.stream().filter(other -> other != instance).forEach(instance::awaitDeliveryTo);
        }
        assertThat(instances)
                .allMatch(instance -> instance.books().getNativeCache().stats().hits() > 0);
        for (Instance instance : instances) {
            Stock stock = instance.context().getBean(Stock.class);
            for (int row = 0; row < Stock.ROWS; row++) {
                int stored = stock.storedVersion(row);
                for (Way way : List.of(Way.SINGLE, Way.FROM_TAGGED, Way.FROM_DERIVED)) {
                    assertThat(way.read(instance, row)).as("%s", way).containsEntry(row, stored);
                }
            }
        }
    }

    private Instance join(int port) {
        String bound = "lru.redis.max-staleness=" + BOUND.toMillis() + "ms";
        return deployment
                .start(port, List.of(Stock.Beans.class, Shelves.class), bound, "stock.database=three")
                .awaitUp();
    }

    private void readAndWrite(Instance instance, Random random) {
        Shelves shelves = instance.context().getBean(Shelves.class);
        while (running && !Thread.currentThread().isInterrupted()) {
            for (int reads = 0; reads < 30; reads++) {
                read(instance, Way.values()[random.nextInt(Way.values().length)], random.nextInt(Stock.ROWS));
            }
            int row = random.nextInt(Stock.ROWS);
            Version replaced = new Version(row, shelves.update(row) - 1);
            if (instance == cutOff) {
                held.add(replaced);
            } else {
                evictedAt.put(replaced, System.nanoTime());
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    private void read(Instance instance, Way way, int row) {
        long began = System.nanoTime();
        Version served = new Version(row, way.read(instance, row).get(row));
        Long evicted = evictedAt.get(served);
        if (evicted != null && began - evicted > BOUND.toNanos()) {
            violations.add(
                    served + " was served " + way + " " + Duration.ofNanos(began - evicted) + " after its evict");
        }
    }

    // The bound is in real time, so a fault must really last longer for a stale read to be possible.
    private static void outlastTheBound() throws InterruptedException {
        Thread.sleep(BOUND.toMillis() * 5 / 4);
    }
}

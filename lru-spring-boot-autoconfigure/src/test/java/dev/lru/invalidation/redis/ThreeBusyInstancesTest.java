package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.Work;
import dev.lru.invalidation.LinkEvent;
import dev.lru.invalidation.redis.Shelves.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Three instances race on a few rows, with no fault whose clear could hide an old value. */
class ThreeBusyInstancesTest {

    /** For a longer search: {@code -Dstress.rounds=2000 -Dstress.seed=7}. */
    private static final int ROUNDS = Integer.getInteger("stress.rounds", 15);

    private static final long SEED = Long.getLong("stress.seed", 1);
    private static final int ROWS = 4;

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @Test
    void everyDerivedTaggedAndBulkValueEndsEqualToItsRows() throws Exception {
        int port = deployment.redis().port();
        List<Instance> instances = Stream.generate(() -> deployment
                        .start(port, List.of(Stock.Beans.class, Shelves.class), PATIENT, "stock.database=busy")
                        .awaitUp())
                .limit(3)
                .toList();
        Random seeds = new Random(SEED);

        for (int round = 0; round < ROUNDS; round++) {
            List<Future<Object>> clients = new ArrayList<>();
            for (int client = 0; client < 6; client++) {
                Instance instance = instances.get(client % 3);
                Random random = new Random(seeds.nextLong());
                clients.add(Work.start(() -> readAndWrite(instance, random)));
            }
            for (Future<Object> client : clients) {
                Work.result(client);
            }
            instances.forEach(instance -> instance.awaitDeliveryTo(
                    instances.stream().filter(other -> other != instance).toArray(Instance[]::new)));
            for (Instance instance : instances) {
                assertEqualToRows(instance, "seed " + SEED + " round " + round);
            }
        }

        for (Instance instance : instances) {
            assertThat(instance.link().count(LinkEvent.SAFETY_CLEAR)).isZero();
            assertThat(instance.cache("derived").getNativeCache().stats().hits())
                    .isGreaterThan(ROUNDS);
        }
    }

    private static Object readAndWrite(Instance instance, Random random) {
        for (int step = 0; step < 12; step++) {
            int row = random.nextInt(ROWS);
            if (random.nextInt(10) == 0) {
                int version = instance.context().getBean(Shelves.class).update(row);
                assertThat(read(instance, row, random).get(row)).isGreaterThanOrEqualTo(version);
            } else {
                read(instance, row, random);
            }
        }
        return null;
    }

    private static Map<Integer, Integer> read(Instance instance, int row, Random random) {
        return Way.values()[random.nextInt(Way.values().length)].read(instance, row);
    }

    private static void assertEqualToRows(Instance instance, String when) {
        Map<Integer, Integer> rows = instance.context().getBean(Shelves.class).stored(List.of(0, 1, 2, 3));
        for (Way way : Way.values()) {
            for (int row : rows.keySet()) {
                assertThat(rows).as("%s of row %d, %s", way, row, when).containsAllEntriesOf(way.read(instance, row));
            }
        }
    }
}

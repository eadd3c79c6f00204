package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.Work;
import dev.lru.verify.Verdicts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

/** Concurrent HTTP requests of every kind of {@link Traffic}. Whenever they rest, each cached value equals its row. */
class ShopStressTest {

    /** For a longer search: {@code -Dstress.rounds=2000 -Dstress.seed=7}. */
    private static final int ROUNDS = Integer.getInteger("stress.rounds", 60);

    private static final long SEED = Long.getLong("stress.seed", 1);
    private static final int CLIENTS = 4;
    private static final int REQUESTS = 3;

    @Test
    void everyCachedValueEndsEqualToItsRow() throws Exception {
        stress(Shop.fresh());
    }

    @Test
    void checkingEveryHitRaisesNoAlarm() throws Exception {
        Shop shop = Shop.with("lru.defaults.verify=100%");
        try (ConfigurableApplicationContext context = shop.context) {
            stress(shop);

            Verdicts.assertNoAlarm(context, ROUNDS / 2);
        }
    }

    private static void stress(Shop shop) throws Exception {
        Collection<Traffic> kinds = shop.context.getBeansOfType(Traffic.class).values();
        List<Traffic.Request> requests =
                kinds.stream().flatMap(kind -> kind.requests().stream()).toList();
        Map<Traffic, Integer> compared = new HashMap<>();
        Random seeds = new Random(SEED);

        for (int round = 0; round < ROUNDS; round++) {
            List<Future<Object>> clients = new ArrayList<>();
            for (int client = 0; client < CLIENTS; client++) {
                Random random = new Random(seeds.nextLong());
                String name = "seed " + SEED + " round " + round + " client " + client;
                clients.add(Work.start(() -> send(shop, requests, name, random)));
            }
            for (Future<Object> client : clients) {
                Work.result(client);
            }
            kinds.forEach(kind -> compared.merge(kind, kind.check(shop), Integer::sum));
        }

        assertThat(compared)
                .as("values compared")
                .allSatisfy((kind, count) -> assertThat(count).isGreaterThan(ROUNDS / 10));
    }

    private static Object send(Shop shop, List<Traffic.Request> requests, String client, Random random)
            throws Exception {
        for (int i = 0; i < REQUESTS; i++) {
            Traffic.Request request = requests.get(random.nextInt(requests.size()));
            int id = 1 + random.nextInt(Shop.ROWS);
            String name = client + " request " + i;
            shop.request(() -> request.run(shop, id, name, random));
        }
        return null;
    }
}

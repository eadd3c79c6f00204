package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.Threads;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.util.Assert;
import org.springframework.web.client.RestClient;

/**
 * Looks at, resizes, records and clears one instance's caches, and checks their bounds. Nobody else resizes them. Now
 * and then it takes the source down.
 */
final class Operator implements Runnable {

    private final Instance instance;
    private final RestClient endpoint;

    Operator(Instance instance) {
        this.instance = instance;
        this.endpoint = RestClient.create(instance.endpoint());
    }

    @Override
    public void run() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String name = Instance.CACHES.get(random.nextInt(Instance.CACHES.size()));
        switch (random.nextInt(100)) {
            case 0 -> endpoint.delete().uri("/" + name).retrieve().toBodilessEntity();
            case 1 -> instance.cache(name).removeIf(id -> id.hashCode() % 3 == 0);
            case 2, 3 ->
                post(random.nextBoolean() ? "plain" : "learned", Map.of("capacity", random.nextInt(1_000, 1_300)));
            case 4, 5 -> post(name, Map.of("record", 5_000));
            case 6, 7 -> endpoint.get().retrieve().body(String.class);
            case 8, 9 -> instance.bean(LruCacheManager.class).evictTag("row:" + random.nextInt(100));
            case 10, 11 -> {
                instance.bean(Rows.class).setDown(true);
                Threads.sleep(Duration.ofMillis(300));
                instance.bean(Rows.class).setDown(false);
            }
            default ->
                endpoint.get()
                        .uri("/{name}?key={key}", name, random.nextInt(Rows.COUNT))
                        .retrieve()
                        .body(String.class);
        }
        checkBounds(name, instance.cache(name));
        Threads.sleep(Duration.ofMillis(100));
    }

    private void post(String name, Map<String, Object> body) {
        endpoint.post().uri("/" + name).body(body).retrieve().toBodilessEntity();
    }

    private static void checkBounds(String name, Lru<Object, Object> cache) {
        List<Object> order = cache.oldestFirst();
        Assert.state(order.size() <= cache.capacity(), () -> name + " holds more than its capacity");
        Assert.state(cache.weight() <= cache.maxWeight(), () -> name + " holds more than its max-weight");
        Assert.state(new HashSet<>(order).size() == order.size(), () -> name + " has a key twice in its order");
    }
}

package dev.lru.benchmarks.soak;

import dev.lru.core.Lru;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.util.Assert;
import org.springframework.web.client.RestClient;

/** Looks at, resizes, records and clears one instance's caches, and checks their bounds. Nobody else resizes them. */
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
            case 1 -> instance.cache(name).removeIf(id -> (Integer) id % 3 == 0);
            case 2, 3 -> post("plain", Map.of("capacity", random.nextInt(1_000, 2_000)));
            case 4, 5 -> post(name, Map.of("record", 5_000));
            case 6, 7 -> endpoint.get().retrieve().body(String.class);
            default ->
                endpoint.get()
                        .uri("/{name}?key={key}", name, random.nextInt(Rows.COUNT))
                        .retrieve()
                        .body(String.class);
        }
        checkBounds(name, instance.cache(name));
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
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

package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruRedisAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.invalidation.InvalidationLink;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One running copy of an application that shares invalidations. */
public record Instance(ConfigurableApplicationContext context) implements AutoCloseable {

    /** A marker of its own for each wait, which no earlier evict that is still on its way can remove. */
    private static final AtomicInteger MARKS = new AtomicInteger();

    @ImportAutoConfiguration({LruAutoConfiguration.class, LruRedisAutoConfiguration.class, RedisAutoConfiguration.class
    })
    static class Application {}

    static Instance start(int redisPort, List<Class<?>> beans, String... settings) {
        return new Instance(new SpringApplicationBuilder(Application.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties("lru.redis.enabled=true", "spring.application.name=shop", "lru.defaults.transactional=true")
                .properties(settings)
                // As arguments these outrank the environment, which may name a developer's own Redis.
                .run("--spring.data.redis.host=" + ReservedPort.HOST, "--spring.data.redis.port=" + redisPort));
    }

    public InvalidationLink link() {
        return context.getBean(InvalidationLink.class);
    }

    public LruCache cache(String name) {
        return context.getBean(LruCacheManager.class).getCache(name);
    }

    LruCache books() {
        return cache("books");
    }

    List<Object> keys() {
        return books().getNativeCache().oldestFirst();
    }

    /** Loads the keys, which tells the others nothing. */
    Instance fill(Object... keys) {
        for (Object key : keys) {
            books().get(key, () -> "loaded");
        }
        return this;
    }

    public Instance awaitUp() {
        eventually(() -> assertThat(link().isUp()).as("link is up").isTrue());
        return this;
    }

    void awaitDown() {
        eventually(() -> assertThat(link().isUp()).as("link is up").isFalse());
    }

    void awaitKeys(Object... keys) {
        eventually(() -> assertThat(keys()).containsExactly(keys));
    }

    /** Returns once the other instances have applied all that this one has written so far. */
    public void awaitDeliveryTo(Instance... others) {
        List<LruCache> markers =
                Stream.of(others).map(other -> other.cache("marker")).toList();
        Object mark = MARKS.incrementAndGet();
        markers.forEach(marker -> marker.get(mark, () -> "set"));
        cache("marker").evict(mark);
        eventually(() ->
                assertThat(markers).allMatch(marker -> marker.getNativeCache().peek(mark) == null));
    }

    @Override
    public void close() {
        context.close();
    }
}

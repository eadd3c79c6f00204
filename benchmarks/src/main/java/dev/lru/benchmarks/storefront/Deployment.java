package dev.lru.benchmarks.storefront;

import dev.lru.benchmarks.redis.LocalRedis;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/**
 * One way to cache the shop. Each cache in the heap holds 10,000 entries, which is our default. Ours are measured before
 * their peers, so that code which is still being compiled never counts in our favour.
 */
enum Deployment {
    TAGS("LRU, hand-written tags", 1, Edits.ByTags.class, List.of()),
    AUTO_EVICT("LRU, `auto-evict` and no evict", 1, Edits.class, Settings.AUTO_EVICT),
    CAFFEINE_LISTS("Caffeine, `allEntries` on lists and searches", 1, Edits.ClearingLists.class, Settings.CAFFEINE),
    CAFFEINE_ALL("Caffeine, `allEntries` on every cache", 1, Edits.ClearingAll.class, Settings.CAFFEINE),
    THREE_SHARED("LRU, `shared`", 3, Edits.ClearingLists.class, LocalRedis.SHARED),
    THREE_SHARED_AUTO_EVICT(
            "LRU, `shared` and `auto-evict` with no evict",
            3,
            Edits.class,
            Stream.concat(LocalRedis.SHARED.stream(), Settings.AUTO_EVICT.stream())
                    .toList()),
    THREE_REDIS("`RedisCacheManager`", 3, Edits.ClearingLists.class, List.of("spring.cache.type=redis")),
    THREE_CAFFEINE("Caffeine", 3, Edits.ClearingLists.class, Settings.CAFFEINE);

    final String heading;
    final int instances;

    private final Class<? extends Edits> edits;
    private final List<String> settings;

    Deployment(String heading, int instances, Class<? extends Edits> edits, List<String> settings) {
        this.heading = heading;
        this.instances = instances;
        this.edits = edits;
        this.settings = settings;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    ConfigurableApplicationContext startInstance(String database, int redisPort, Pages.Queries queries) {
        boolean ours = settings.stream().noneMatch(setting -> setting.startsWith("spring.cache.type"));
        List<String> unwanted = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> (!ours && name.startsWith("dev.lru.")) || name.contains("RedisRepositories"))
                .toList();
        return new SpringApplicationBuilder(
                        Beans.class, StorefrontController.class, this == TAGS ? Pages.Tagged.class : Pages.class, edits)
                .initializers(context -> context.getBeanFactory().registerSingleton("queries", queries))
                .properties(
                        "spring.application.name=storefront",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.jpa.open-in-view=false",
                        "lru.redis.enabled=false",
                        "spring.datasource.url=" + database,
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.port=" + redisPort,
                        "spring.autoconfigure.exclude=" + String.join(",", unwanted))
                .properties(settings.toArray(String[]::new))
                .run();
    }

    private static final class Settings {
        static final List<String> CAFFEINE =
                List.of("spring.cache.type=caffeine", "spring.cache.caffeine.spec=maximumSize=10000,recordStats");
        static final List<String> AUTO_EVICT = List.of("lru.defaults.auto-evict=true");
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableCaching
    static class Beans {}
}

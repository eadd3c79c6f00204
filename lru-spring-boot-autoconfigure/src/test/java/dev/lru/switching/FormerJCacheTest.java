package dev.lru.switching;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.caches;
import static dev.lru.autoconfigure.Starter.linesToAdd;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.test.TestClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.jsr107.EhcacheCachingProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;

class FormerJCacheTest {

    private static final Configuration<Object, Object> BRIEF = new MutableConfiguration<>()
            .setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(new Duration(TimeUnit.MILLISECONDS, 200)));
    private static final Configuration<Object, Object> EHCACHES =
            Eh107Configuration.fromEhcacheCacheConfiguration(CacheConfigurationBuilder.newCacheConfigurationBuilder(
                            Object.class, Object.class, ResourcePoolsBuilder.heap(100))
                    .withExpiry(ExpiryPolicyBuilder.timeToLiveExpiration(java.time.Duration.ofSeconds(3600))));

    @ImportAutoConfiguration(LruAutoConfiguration.class)
    static class HandsTheManagerToHibernate {
        @Bean
        String hibernateProperties(CacheManager manager) {
            return manager.toString();
        }
    }

    @Test
    void aCustomizerThatSetsNoBoundOrLifetimeStarts() {
        with(manager -> manager.createCache("vets", new MutableConfiguration<>().setStatisticsEnabled(true)))
                .run(context -> assertThat(caches(context)).isTrue());
    }

    @Test
    void givesTheLinesForStandardLifetimes() {
        with(manager -> {
                    manager.createCache("rates", BRIEF);
                    manager.createCache(
                            "carts",
                            new MutableConfiguration<>()
                                    .setExpiryPolicyFactory(TouchedExpiryPolicy.factoryOf(Duration.ONE_HOUR)));
                })
                .run(context -> assertThat(linesToAdd(context))
                        .containsExactly(
                                "lru.caches.carts.expire-after-access=1h",
                                "lru.caches.rates.expire-after-write=200ms"));
    }

    @Test
    void givesDefaultsWhereAllCachesAgreeAndNamesTheProfile() {
        with(manager -> {
                    manager.createCache("books", EHCACHES);
                    manager.createCache("authors", EHCACHES);
                    manager.createCache(
                            "rates",
                            new MutableConfiguration<>()
                                    .setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(Duration.ONE_HOUR)));
                })
                .withPropertyValues("spring.profiles.default=dev")
                .run(context -> {
                    assertThat(linesToAdd(context))
                            .containsExactly(
                                    "lru.defaults.expire-after-write=1h",
                                    "lru.caches.authors.capacity=100",
                                    "lru.caches.books.capacity=100");
                    assertStopped(context, "from the profile 'dev'.");
                });
    }

    @Test
    void aCustomizersLifetimeIsHonouredWhereEnabledSilencesTheReport() {
        with(manager -> {
                    manager.createCache("rates", BRIEF);
                    manager.createCache("books", EHCACHES);
                })
                .withBean(TestClock.class)
                .withPropertyValues("lru.enabled=true", "lru.caches.books.capacity=7")
                .run(context -> {
                    List<String> names = List.of("rates", "books", "other");
                    names.forEach(name -> lru(context, name).put("a", 1));
                    context.getBean(TestClock.class).advance(java.time.Duration.ofMillis(200));

                    assertThat(names).map(name -> lru(context, name).peek("a")).containsExactly(null, 1, 1);
                    assertThat(lru(context, "books").capacity()).isEqualTo(7);
                });
    }

    @Test
    void givesTheLinesForHibernatesRegionsInEhcache() {
        with(manager -> {
                    if (manager.getCache("com.example.Book.authors") == null) {
                        manager.createCache("com.example.Book.authors", EHCACHES);
                    }
                })
                .withPropertyValues("spring.jpa.properties.hibernate.cache.use_second_level_cache=true")
                .run(context -> assertThat(linesToAdd(context))
                        .containsExactly(
                                "lru.hibernate.enabled=true",
                                "lru.caches[com.example.Book.authors].capacity=100",
                                "lru.caches[com.example.Book.authors].expire-after-write=1h"));
    }

    @Test
    void stopsAtACustomizerThatCannotBeRead() {
        with(CacheManager::getURI)
                .run(context -> assertStopped(context, "No line could be written for what the bean 'former' sets"));
        with(manager -> manager.createCache("a", new MutableConfiguration<>().setReadThrough(true)))
                .run(context -> assertStopped(context, "a JCache loader"));
    }

    @Test
    void givesTheLinesForAManagerBean() {
        RUNNER.withBean("former", CacheManager.class, () -> {
                    CacheManager manager = new EhcacheCachingProvider().getCacheManager();
                    manager.createCache("books", EHCACHES);
                    manager.createCache("rates", BRIEF);
                    return manager;
                })
                .run(context -> assertThat(linesToAdd(context))
                        .containsExactly(
                                "lru.caches.books.capacity=100",
                                "lru.caches.books.expire-after-write=1h",
                                "lru.caches.rates.expire-after-write=200ms"));
    }

    @Test
    void givesTheLinesForTheConfigurationOfNamedCaches() {
        RUNNER.withBean(Configuration.class, () -> BRIEF)
                .withPropertyValues("spring.cache.cache-names=tickets")
                .run(context ->
                        assertThat(linesToAdd(context)).containsExactly("lru.defaults.expire-after-write=200ms"));
    }

    @Test
    void givesTheLinesForEhcachesFile(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("ehcache.xml"), """
                <config xmlns="http://www.ehcache.org/v3">
                  <cache alias="covers">
                    <expiry><tti unit="minutes">5</tti></expiry>
                    <resources><heap unit="MB">16</heap><offheap unit="MB">64</offheap></resources>
                  </cache>
                </config>
                """);

        RUNNER.withPropertyValues("spring.cache.jcache.config=" + file.toUri()).run(context -> {
            assertThat(linesToAdd(context))
                    .containsExactly("lru.caches.covers.expire-after-access=5m", "lru.caches.covers.max-weight=16MB");
            assertStopped(context, "tiers outside the heap");
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void saysWhatToDoWhenTheManagerIsInjected(CapturedOutput output) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(HandsTheManagerToHibernate.class)
                .web(WebApplicationType.NONE)
                .properties(SwitchingReport.REGION_FACTORY + "=jcache");

        assertThatException().isThrownBy(application::run);

        assertThat(output)
                .containsSubsequence(
                        "Action:",
                        "Remove the bean 'hibernateProperties'",
                        "region.factory_class",
                        "lru.hibernate.enabled=true");
    }

    private static ApplicationContextRunner with(JCacheManagerCustomizer customizer) {
        return RUNNER.withBean("former", JCacheManagerCustomizer.class, () -> customizer);
    }
}

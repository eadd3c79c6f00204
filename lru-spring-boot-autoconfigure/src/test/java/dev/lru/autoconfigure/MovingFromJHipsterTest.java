package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheManager;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernatePropertiesCustomizer;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Does what each start-up report says, and nothing else, to an application that is configured as JHipster's are. */
@ExtendWith(OutputCaptureExtension.class)
class MovingFromJHipsterTest {

    @EnableCaching
    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        HibernateJpaAutoConfiguration.class,
        CacheAutoConfiguration.class,
        LruAutoConfiguration.class,
        LruAuditAutoConfiguration.class,
        LruHibernateAutoConfiguration.class
    })
    static class Application {

        @Bean
        PersistenceManagedTypes entities() {
            return Planet.ENTITIES;
        }

        @Cacheable("usersByLogin")
        public String user(String login) {
            return login;
        }
    }

    static class HandOver {

        @Bean
        HibernatePropertiesCustomizer hibernatePropertiesCustomizer(CacheManager manager) {
            return properties -> properties.put("hibernate.javax.cache.cache_manager", manager);
        }
    }

    static class Sizes {

        @Bean
        JCacheManagerCustomizer cacheManagerCustomizer() {
            var configuration = Eh107Configuration.fromEhcacheCacheConfiguration(
                    CacheConfigurationBuilder.newCacheConfigurationBuilder(
                                    Object.class, Object.class, ResourcePoolsBuilder.heap(100))
                            .withExpiry(ExpiryPolicyBuilder.timeToLiveExpiration(Duration.ofHours(1))));
            return manager -> List.of("usersByLogin", Planet.REGION, "aRegionOfQueries")
                    .forEach(name -> {
                        if (manager.getCache(name) == null) {
                            manager.createCache(name, configuration);
                        }
                    });
        }
    }

    private final List<String> properties =
            new ArrayList<>(List.of("spring.jpa.properties.hibernate.cache.use_second_level_cache=true"));

    @Test
    void twoReportsLeadToAStartWithTheSameSizes(CapturedOutput output) {
        follow(output, "Remove the bean 'hibernatePropertiesCustomizer'", HandOver.class, Sizes.class);
        follow(output, "Remove the bean 'cacheManagerCustomizer'", Sizes.class);
        assertThat(properties).doesNotHaveDuplicates();

        int before = output.length();
        try (ConfigurableApplicationContext context = start()) {
            assertThat(Planet.isCached(context)).isTrue();
            assertThat(List.of("usersByLogin", Planet.REGION))
                    .map(name -> lru(context, name).capacity())
                    .containsOnly(100);
            assertThat(output.toString().substring(before).lines()).noneMatch(line -> line.contains("lru.caches"));
        }
    }

    private void follow(CapturedOutput output, String removal, Class<?>... configurations) {
        assertThatException().isThrownBy(() -> start(configurations));
        String action = output.toString().substring(output.toString().lastIndexOf("Action:"));
        assertThat(action).contains(removal);
        action.lines().filter(line -> line.startsWith("    lru.")).forEach(line -> properties.add(line.strip()));
    }

    private ConfigurableApplicationContext start(Class<?>... configurations) {
        return new SpringApplicationBuilder(Application.class)
                .sources(configurations)
                .web(WebApplicationType.NONE)
                .properties(properties.toArray(String[]::new))
                .run();
    }
}

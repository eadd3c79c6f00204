package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.hibernate.boot.registry.selector.SimpleStrategyRegistrationImpl;
import org.hibernate.boot.registry.selector.StrategyRegistration;
import org.hibernate.boot.registry.selector.StrategyRegistrationProvider;
import org.hibernate.cache.internal.NoCachingRegionFactory;
import org.hibernate.cache.spi.RegionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.EntityManagerFactoryBuilderCustomizer;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.orm.jpa.EntityManagerFactoryBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

class LruHibernateAutoConfigurationTest {

    private static final String ASKED = "spring.jpa.properties.hibernate.cache.use_second_level_cache=true";
    private static final String OUTRIGHT = "lru.hibernate.enabled=true";
    private static final String OTHER_NAMED =
            "spring.jpa.properties.hibernate.cache.region.factory_class=" + OtherProvider.class.getName();

    private static final ApplicationContextRunner JPA = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DataSourceAutoConfiguration.class,
                    HibernateJpaAutoConfiguration.class,
                    CacheAutoConfiguration.class,
                    LruAutoConfiguration.class,
                    LruHibernateAutoConfiguration.class))
            .withBean(PersistenceManagedTypes.class, () -> Planet.ENTITIES);

    /** Announces itself as hibernate-jcache does, and caches nothing. */
    public static class OtherProvider extends NoCachingRegionFactory implements StrategyRegistrationProvider {

        private static final long serialVersionUID = 1;

        @Override
        @SuppressWarnings("rawtypes") // Hibernate's signature.
        public Iterable<StrategyRegistration> getStrategyRegistrations() {
            return List.of(new SimpleStrategyRegistrationImpl<>(RegionFactory.class, OtherProvider.class, "other"));
        }
    }

    static class TwoUnits {

        @Bean
        @Primary
        LocalContainerEntityManagerFactoryBean first(EntityManagerFactoryBuilder builder, DataSource database) {
            return builder.dataSource(database).managedTypes(Planet.ENTITIES).build();
        }

        @Bean
        LocalContainerEntityManagerFactoryBean second(
                EntityManagerFactoryBuilder builder, DataSource database, Environment environment) {
            return builder.dataSource(database)
                    .managedTypes(Planet.ENTITIES)
                    .properties(Map.of("hibernate.cache.region_prefix", environment.getProperty("prefix", "")))
                    .build();
        }
    }

    @Test
    void servesWhenAskedForWithEachRegionsSettingsEvenIfTheNamesAreFixed() {
        JPA.withPropertyValues(ASKED, "spring.cache.cache-names=a", "lru.caches[" + Planet.REGION + "].capacity=7")
                .run(context -> {
                    assertThat(Planet.isCached(context)).isTrue();
                    assertThat(lru(context, Planet.REGION).capacity()).isEqualTo(7);
                    assertThat(context.getBean(CacheManager.class).getCache("b"))
                            .isNull();
                });
    }

    @Test
    void regionsStayWithinTheMemoryBudget() {
        JPA.withPropertyValues(ASKED, "lru.memory=100KB").run(context -> {
            context.getBean(SessionFactory.class).inTransaction(session -> {
                for (int id = 1; id <= 2_000; id++) {
                    Planet planet = new Planet();
                    planet.id = id;
                    session.persist(planet);
                }
            });

            assertThat(lru(context, Planet.REGION).size()).isBetween(100, 1_000);
        });
    }

    @Test
    void doesNotServeUnasked() {
        JPA.run(context -> assertThat(Planet.isCached(context)).isFalse());
    }

    @Test
    void displacesANamedProviderOnlyWhenChosenOutright() {
        JPA.withPropertyValues(ASKED, OTHER_NAMED)
                .run(context -> assertThat(Planet.isCached(context)).isFalse());
        JPA.withPropertyValues(OUTRIGHT, OTHER_NAMED)
                .run(context -> assertThat(Planet.isCached(context)).isTrue());
    }

    @Test
    void leavesAProviderOnTheClassPathAlone(@TempDir Path jar) throws IOException {
        Path services = Files.createDirectories(jar.resolve("META-INF/services"));
        Files.writeString(
                services.resolve(StrategyRegistrationProvider.class.getName()), OtherProvider.class.getName());

        try (URLClassLoader withIt =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            JPA.withClassLoader(withIt)
                    .withPropertyValues(ASKED)
                    .run(context -> assertThat(Planet.isCached(context)).isFalse());
        }
    }

    @Test
    void hibernatesOwnSwitchStillTurnsItOff() {
        JPA.withPropertyValues(OUTRIGHT, ASKED.replace("true", "false"))
                .run(context -> assertThat(Planet.isCached(context)).isFalse());
    }

    @Test
    void whenRefusedHibernateAsksForAnother() {
        JPA.withPropertyValues(ASKED, "lru.hibernate.enabled=false")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("no RegionFactory"));
    }

    @Test
    void startsAndCachesNothingWithCachingOff() {
        JPA.withPropertyValues(ASKED, "spring.cache.type=none")
                .run(context -> assertThat(Planet.isCached(context)).isFalse());
    }

    @Test
    void hasAManagerOfItsOwnBesideAnotherProviders() {
        JPA.withBean(ConcurrentMapCacheManager.class)
                .withPropertyValues(ASKED, "lru.defaults.capacity=7")
                .run(context -> {
                    assertThat(Planet.isCached(context)).isTrue();
                    assertThat(context.getBean(CacheManager.class).getCacheNames())
                            .isEmpty();
                    LruCacheManager own =
                            context.getBean(ManagerRegistry.class).byName().get("lru");
                    assertThat(own.getCache(Planet.REGION).getNativeCache().capacity())
                            .isEqualTo(7);
                });
    }

    @Test
    void servesAUnitThatStartsInTheBackground() {
        JPA.withPropertyValues(ASKED)
                .withBean(
                        EntityManagerFactoryBuilderCustomizer.class,
                        () -> builder -> builder.setBootstrapExecutor(new SimpleAsyncTaskExecutor()))
                .run(context -> assertThat(Planet.isCached(context)).isTrue());
    }

    @Test
    void twoUnitsNeedDifferentRegionNames() {
        ApplicationContextRunner two = JPA.withUserConfiguration(TwoUnits.class).withPropertyValues(ASKED);

        two.run(context -> assertThat(context).getFailure().hasStackTraceContaining("hibernate.cache.region_prefix"));
        two.withPropertyValues("prefix=moon")
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .containsExactly(Planet.REGION, "moon." + Planet.REGION));
    }

    @Test
    void withoutHibernateOnlyChoosingItOutrightIsAMistake() {
        ApplicationContextRunner without = Starter.RUNNER
                .withConfiguration(AutoConfigurations.of(LruHibernateAutoConfiguration.class))
                .withClassLoader(new FilteredClassLoader("org.hibernate"));

        without.run(context -> assertThat(Starter.caches(context)).isTrue());
        without.withPropertyValues(OUTRIGHT)
                .run(context -> assertStopped(context, "lru.hibernate.enabled", "spring-boot-starter-data-jpa"));
    }
}

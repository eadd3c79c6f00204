package dev.lru.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.lru.actuate.LruEndpoint;
import dev.lru.actuate.LruEndpointWebExtension;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.diagnostics.Diagnostics;
import dev.lru.metrics.LruMeterBinder;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.Principal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

class MonitoringAutoConfigurationTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    LruAutoConfiguration.class,
                    LruDiagnosticsAutoConfiguration.class,
                    LruEndpointAutoConfiguration.class,
                    LruMetricsAutoConfiguration.class));
    private final ApplicationContextRunner exposed =
            runner.withPropertyValues("management.endpoints.web.exposure.include=lru");

    @Test
    void hasMetersButNoEndpointUntilItIsExposed() {
        runner.run(context ->
                assertThat(context).hasSingleBean(LruMeterBinder.class).doesNotHaveBean(LruEndpoint.class));
        exposed.run(context -> assertThat(context).hasSingleBean(LruEndpoint.class));
    }

    @Test
    void backsOffWithTheStarter() {
        exposed.withBean(LruCacheManager.class, () -> new LruCacheManager())
                .withPropertyValues("lru.enabled=false")
                .run(MonitoringAutoConfigurationTest::assertNoMonitoring);
    }

    @Test
    void startsWithoutActuatorAndMicrometer() {
        exposed.withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate", "io.micrometer"))
                .run(context -> assertThat(context)
                        .hasSingleBean(LruCacheManager.class)
                        .doesNotHaveBean("lruEndpoint")
                        .doesNotHaveBean("lruMeterBinder"));
    }

    @Test
    void aBadShowKeysStopsStartUp() {
        exposed.withPropertyValues("management.endpoint.lru.show-keys=sometimes")
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("management.endpoint.lru.show-keys"));
    }

    @Test
    void seesEarlierTrafficUnderLazyInitialisationAlsoWhenTheCacheNeedsTheRegistry() {
        exposed.withConfiguration(AutoConfigurations.of(
                        MetricsAutoConfiguration.class, SimpleMetricsExportAutoConfiguration.class))
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withUserConfiguration(CountingListener.class)
                .withPropertyValues("lru.defaults.capacity=1", "management.endpoint.lru.show-keys=always")
                .run(context -> {
                    LruCache books = context.getBean(LruCacheManager.class).getCache("books");
                    books.put("a", 1);
                    books.put("b", 2);

                    assertThat(describe(context, SecurityContext.NONE))
                            .extractingByKey("key", MAP)
                            .containsEntry("cause", "capacity");
                    assertThat(context.getBean(MeterRegistry.class)
                                    .get("cache.evictions")
                                    .tags("cache", "books", "cache.manager", "cacheManager")
                                    .functionCounter()
                                    .count())
                            .isOne();
                });
    }

    @ParameterizedTest
    @CsvSource({"'',,false", "'',viewer,true", "admin,viewer,false", "'admin,support',support,true"})
    void showsKeysToAuthorizedUsersOnly(String roles, String usersRole, boolean shown) {
        exposed.withPropertyValues(
                        "management.endpoint.lru.show-keys=when-authorized", "management.endpoint.lru.roles=" + roles)
                .run(context -> {
                    context.getBean(LruCacheManager.class).getCache("books").put("a", 1);

                    Map<String, Object> books = describe(context, new User(usersRole));

                    assertThat(books.containsKey("oldestFirst")).isEqualTo(shown);
                    assertThat(books.containsKey("key")).isEqualTo(shown);
                });
    }

    private static void assertNoMonitoring(AssertableApplicationContext context) {
        assertThat(context)
                .doesNotHaveBean(Diagnostics.class)
                .doesNotHaveBean(LruEndpoint.class)
                .doesNotHaveBean(LruMeterBinder.class);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> describe(ApplicationContext context, SecurityContext user) {
        return (Map<String, Object>) context.getBean(LruEndpointWebExtension.class)
                .cache(user, "books", "a", null, null, null)
                .getBody();
    }

    /** Anonymous without a role. */
    private record User(String role) implements SecurityContext {

        @Override
        public Principal getPrincipal() {
            return role == null ? null : () -> role;
        }

        @Override
        public boolean isUserInRole(String wanted) {
            return wanted.equals(role);
        }
    }

    static class CountingListener {

        @Bean
        LruCacheCustomizer countRemovals(MeterRegistry registry) {
            return (name, builder) -> builder.removalListener(
                    (key, value, cause) -> registry.counter("removals").increment());
        }
    }
}

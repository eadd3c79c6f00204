package dev.lru.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.lru.actuate.LruEndpoint;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.ManagerAttachment;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ListFactoryBean;
import org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.PriorityOrdered;

/** However a manager is made, it gets each attachment once, has meters, and shows in the endpoint. */
@ExtendWith(OutputCaptureExtension.class)
class ManagerRegistryTest {

    private final List<LruCacheManager> attached = new ArrayList<>();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    LruAutoConfiguration.class,
                    LruDiagnosticsAutoConfiguration.class,
                    LruEndpointAutoConfiguration.class,
                    LruMetricsAutoConfiguration.class,
                    MetricsAutoConfiguration.class,
                    SimpleMetricsExportAutoConfiguration.class))
            .withPropertyValues("management.endpoints.web.exposure.include=lru")
            .withBean("recorder", ManagerAttachment.class, () -> attached::add);

    record FirstPostProcessor(CacheManager manager) implements BeanPostProcessor, PriorityOrdered {
        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }

    static class Ordinary {}

    static class InAPostProcessor {
        @Bean
        static FirstPostProcessor first(CacheManager manager) {
            return new FirstPostProcessor(manager);
        }
    }

    static class ByHandInAPostProcessor extends InAPostProcessor {
        @Bean
        static CacheManager byHand() {
            return new LruCacheManager();
        }
    }

    static class InAComposite {
        @Bean
        CompositeCacheManager composite(LruCacheManagerFactory factory) {
            return new CompositeCacheManager(factory.create(), factory.create());
        }
    }

    static class BehindAnotherBean {
        @Bean
        @Primary
        CacheManager outer(@Qualifier("inner") CacheManager inner) {
            return inner;
        }

        @Bean
        CacheManager inner(LruCacheManagerFactory factory) {
            return factory.create();
        }
    }

    static class FromAFactoryBean {
        @Bean
        FactoryBean<LruCacheManager> product() {
            return new FactoryBean<>() {
                @Override
                public LruCacheManager getObject() {
                    return new LruCacheManager();
                }

                @Override
                public Class<?> getObjectType() {
                    return LruCacheManager.class;
                }
            };
        }
    }

    static Stream<Arguments> applications() {
        return Stream.of(
                Arguments.of(Ordinary.class, List.of("cacheManager")),
                Arguments.of(InAPostProcessor.class, List.of("cacheManager")),
                Arguments.of(ByHandInAPostProcessor.class, List.of("byHand")),
                Arguments.of(InAComposite.class, List.of("composite", "composite#2")),
                Arguments.of(BehindAnotherBean.class, List.of("inner")),
                Arguments.of(FromAFactoryBean.class, List.of("product")));
    }

    @ParameterizedTest
    @MethodSource("applications")
    void attachesOnce(Class<?> application, List<String> names, CapturedOutput output) {
        runner.withUserConfiguration(application).run(context -> assertMonitored(context, names));

        // Spring warns of any manager that a post-processor asks for, but must not warn of what comes with it.
        assertThat(output).doesNotContainPattern("Bean '(?!cacheManager|byHand|recorder).* is not eligible");
    }

    @Test
    void namesAManagerFromASupplierAfterItsBean() {
        runner.withInitializer(context -> ((GenericApplicationContext) context)
                        .registerBean(
                                "supplied",
                                CacheManager.class,
                                () -> context.getBean(LruCacheManagerFactory.class)
                                        .create()))
                .run(context -> assertMonitored(context, List.of("supplied")));
    }

    @Test
    void findsAManagerThatIsMadeAfterStartUp() {
        runner.run(context -> {
            context.getBean(LruCacheManagerFactory.class).create();

            assertMonitored(context, List.of("cacheManager", "lru"));
        });
    }

    private void assertMonitored(ApplicationContext context, List<String> names) {
        assertThat(attached).hasSameSizeAs(names).doesNotHaveDuplicates();
        attached.forEach(manager -> manager.getCache("books").get(1));

        assertThat(context.getBean(MeterRegistry.class)
                        .get("cache.gets")
                        .tag("result", "miss")
                        .functionCounters())
                .allMatch(misses -> misses.count() == 1)
                .map(misses -> misses.getId().getTag("cache.manager"))
                .containsExactlyInAnyOrderElementsOf(names);
        List<String> listed = JsonPath.read(context.getBean(LruEndpoint.class).caches(), "$.caches[*].cacheManager");
        assertThat(listed).isEqualTo(names);
    }

    /** Boot's binder is a post-processor, so a {@code DataSource} that is made before them has none of its settings. */
    @Test
    void noBeanIsMadeBeforeThePostProcessors() {
        runner.withUserConfiguration(StaticFactory.class)
                .withPropertyValues("source.url=bound")
                .run(context -> assertThat(context.getBean(Source.class).url).isEqualTo("bound"));
    }

    static class Source {
        private String url = "default";

        public void setUrl(String url) {
            this.url = url;
        }
    }

    @EnableConfigurationProperties
    static class StaticFactory {
        @Bean
        @ConfigurationProperties("source")
        static Source source() {
            return new Source();
        }

        /** Spring has to make this factory to learn its product's type. */
        @Bean
        static FactoryBean<?> product(Source source) {
            ListFactoryBean factory = new ListFactoryBean();
            factory.setSourceList(List.of(source));
            return factory;
        }
    }
}

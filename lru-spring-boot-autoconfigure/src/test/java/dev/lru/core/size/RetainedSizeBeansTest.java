package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.core.size.RetainedSizeTest.Node;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.AbstractFactoryBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Service;

class RetainedSizeBeansTest {

    private static final int BYTES = 100_000;

    static class Heavy implements Supplier<byte[]> {
        private final byte[] data = new byte[BYTES];

        @Override
        public byte[] get() {
            return data;
        }
    }

    @Service
    static class Prices extends Heavy {
        Runnable callback() {
            return this::get;
        }
    }

    @Service
    @Retention(RetentionPolicy.RUNTIME)
    @interface UseCase {}

    @UseCase
    static class Checkout extends Heavy {}

    @Component
    @Scope("prototype")
    static class Report extends Heavy {}

    static final class Lookalike {
        @Retention(RetentionPolicy.RUNTIME)
        @interface Component {}

        @Component
        static class PriceService extends Heavy {}
    }

    interface Projection {
        byte[] getData();
    }

    @Test
    void stopsAtComponentsAndProxies() {
        ProxyFactory ofTheClass = new ProxyFactory(new Heavy());
        ofTheClass.setProxyTargetClass(true);

        assertNotCounted(new Node(new Prices()));
        assertNotCounted(new Node(new Checkout()));
        assertNotCounted(new Prices().callback());
        assertNotCounted(new Node(new ProxyFactory(new Heavy()).getProxy()));
        assertNotCounted(new Node(ofTheClass.getProxy()));
    }

    @Test
    void countsValuesThatOnlyLookLikeBeans() {
        assertCounted(new Node(new Report()));
        assertCounted(new Node(new Lookalike.PriceService()));
        assertCounted(new Node(new Prices() {}));
        assertCounted(new Prices());
        assertCounted(List.of(new Prices()));
        assertCounted(new Node(new SpelAwareProxyProjectionFactory()
                .createProjection(Projection.class, Map.of("data", new byte[BYTES]))));
    }

    @Test
    void knowsAContainersSingletonsByIdentityUntilItCloses() {
        Heavy plain = new Heavy();
        Prices component = new Prices();
        try (Singletons singletons = Singletons.open()) {
            singletons.add(plain);
            singletons.add(component);

            assertNotCounted(List.of(plain, component));
            assertCounted(new Node(new Heavy()));
            assertCounted(new Node(new Prices()));
        }
        assertCounted(new Node(plain));
    }

    static class Beans {
        @Bean
        Heavy singleton() {
            return new Heavy();
        }

        @Bean
        @Lazy
        Cached lazyAndProxied() {
            return new Cached();
        }

        @Bean
        @Scope("prototype")
        Heavy prototype() {
            return new Heavy();
        }

        @Bean
        FactoryBean<Heavy> anewEachTime() {
            AbstractFactoryBean<Heavy> factory = new AbstractFactoryBean<>() {
                @Override
                public Class<?> getObjectType() {
                    return Heavy.class;
                }

                @Override
                protected Heavy createInstance() {
                    return new Heavy();
                }
            };
            factory.setSingleton(false);
            return factory;
        }
    }

    static class Cached extends Heavy {
        @Cacheable("callbacks")
        public Runnable callback() {
            return this::get;
        }
    }

    @Test
    void knowsTheSingletonsOfAnApplication() {
        List<Object> outlivesTheContext = new ArrayList<>();
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        AopAutoConfiguration.class, LruAutoConfiguration.class, LruAuditAutoConfiguration.class))
                .withUserConfiguration(Beans.class)
                .run(context -> {
                    Cached proxy = context.getBean(Cached.class);
                    outlivesTheContext.add(context.getBean("singleton"));

                    assertNotCounted(List.of(context.getBean("singleton"), proxy));
                    assertNotCounted(proxy.callback());
                    assertCounted(new Node(context.getBean("prototype")));
                    assertCounted(new Node(context.getBean("anewEachTime")));
                });
        assertCounted(outlivesTheContext);
    }

    private static void assertCounted(Object value) {
        assertThat(RetainedSize.of(1, value)).isBetween((long) BYTES, BYTES + 10_000L);
        assertThat(new SampledWeigher().estimate(1, value)).isBetween((long) BYTES, BYTES + 10_000L);
    }

    private static void assertNotCounted(Object value) {
        assertThat(RetainedSize.of(1, value)).isLessThan(100);
        assertThat(new SampledWeigher().estimate(1, value)).isLessThan(100);
    }
}

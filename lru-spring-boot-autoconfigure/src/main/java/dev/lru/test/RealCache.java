package dev.lru.test;

import java.util.Map;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/** What {@link AutoConfigureLru} does to a context. A record, as Spring shares contexts between equal customizers. */
record RealCache() implements ContextCustomizer {

    private static final Map<String, Object> SETTINGS = Map.of("lru.enabled", "true", "spring.cache.type", "lru");

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        // A slice's own customizer may run later and put spring.cache.type=none first. This runs after all of them.
        context.addBeanFactoryPostProcessor((BeanDefinitionRegistryPostProcessor) registry -> {
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("@AutoConfigureLru", SETTINGS));
            registerClock(registry);
        });
    }

    private static void registerClock(BeanDefinitionRegistry registry) {
        // Code generated ahead of time has it already.
        if (!registry.containsBeanDefinition("lruTestClock")) {
            RootBeanDefinition clock = new RootBeanDefinition(TestClock.class);
            clock.setPrimary(true);
            registry.registerBeanDefinition("lruTestClock", clock);
        }
    }
}

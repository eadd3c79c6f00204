package dev.lru.test;

import dev.lru.autoconfigure.LruVerifyAutoConfiguration;
import java.util.Map;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/** What {@link AutoConfigureLru} does to a context. A record, as Spring shares contexts between equal customizers. */
record RealCache(boolean verify) implements ContextCustomizer {

    private static final Map<String, Object> SETTINGS = Map.of("lru.enabled", "true", "spring.cache.type", "");

    private static final Map<String, Object> CHECKS =
            Map.of("lru.defaults.verify", "100%", LruVerifyAutoConfiguration.EVERY_HIT, "true");

    // With the type gone, start-up would ask whether a former provider's instances need the link.
    private static final Map<String, Object> FALLBACKS = Map.of("lru.redis.enabled", "false");

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        // A slice's own customizer may run later and put spring.cache.type=none first. This runs after all of them.
        context.addBeanFactoryPostProcessor((BeanDefinitionRegistryPostProcessor) registry -> {
            MutablePropertySources sources = context.getEnvironment().getPropertySources();
            sources.addFirst(new MapPropertySource("@AutoConfigureLru", SETTINGS));
            if (verify) {
                sources.addFirst(new MapPropertySource("@AutoConfigureLru checks", CHECKS));
            }
            sources.addLast(new MapPropertySource("@AutoConfigureLru fallbacks", FALLBACKS));
            registerClock(registry);
        });
    }

    private static void registerClock(BeanDefinitionRegistry registry) {
        // Code generated ahead of time has the clock already.
        if (!registry.containsBeanDefinition("lruTestClock")) {
            RootBeanDefinition clock = new RootBeanDefinition(TestClock.class);
            clock.setPrimary(true);
            registry.registerBeanDefinition("lruTestClock", clock);
        }
    }
}

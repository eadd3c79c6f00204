package dev.lru.test;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/**
 * Lets a slice start when the application has {@code @EnableCaching}. Boot 3.5 gives such a slice a manager that
 * caches nothing; Boot 4 gives it none, and fails.
 */
record NoCache() implements ContextCustomizer {

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        context.addBeanFactoryPostProcessor((BeanFactoryPostProcessor) NoCache::addManagerIfNeeded);
    }

    private static void addManagerIfNeeded(ConfigurableListableBeanFactory beans) {
        if (has(beans, CacheAspectSupport.class)
                && !has(beans, CacheManager.class)
                && !beans.containsBean("cacheManager")
                && beans instanceof BeanDefinitionRegistry registry) {
            registry.registerBeanDefinition("cacheManager", new RootBeanDefinition(NoOpCacheManager.class));
        }
    }

    private static boolean has(ConfigurableListableBeanFactory beans, Class<?> type) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length > 0;
    }
}

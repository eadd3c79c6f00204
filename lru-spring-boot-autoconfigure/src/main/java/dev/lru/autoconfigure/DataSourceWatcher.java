package dev.lru.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.lru.sql.AutoEvict;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Has {@link AutoEvict} watch every data source of the context, and stops a start-up in which it could not. */
final class DataSourceWatcher implements BeanFactoryPostProcessor, SmartInitializingSingleton {

    /** A test slice takes the application's settings, and may leave its database out. */
    private static final String CLOCK_OF_A_TEST = "lruTestClock";

    private final Set<String> watched = ConcurrentHashMap.newKeySet();
    private @Nullable ConfigurableListableBeanFactory context;

    /** Added from here, the post-processor also meets a data source that another post-processor needs. */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        context = beans;
        beans.addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (!(bean instanceof DataSource source)) {
                    return bean;
                }
                watched.add(name);
                return beans.getBean(LruAutoEvictAutoConfiguration.BEAN, AutoEvict.class)
                        .watch(source);
            }
        });
    }

    @Override
    public void afterSingletonsInstantiated() {
        ConfigurableListableBeanFactory beans = requireNonNull(context);
        String[] names = beans.getBeanNamesForType(DataSource.class);
        if (names.length == 0 && !beans.containsBeanDefinition(CLOCK_OF_A_TEST)) {
            throw new LruSettingsException(
                    "auto-evict is on, but the application has no DataSource bean, so no write would ever be seen.",
                    "Add a JDBC DataSource to this context, or remove auto-evict. R2DBC is not watched.");
        }
        for (String name : names) {
            if (beans.containsSingleton(name) && beans.getBean(name) instanceof DataSource && !watched.contains(name)) {
                throw new LruSettingsException(
                        "auto-evict is on, but the DataSource '" + name + "' was made before it could be watched.",
                        "Declare it in a @Bean method, and let no BeanFactoryPostProcessor depend on it.");
            }
        }
    }
}

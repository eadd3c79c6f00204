package dev.lru.autoconfigure;

import dev.lru.audit.CacheAudit;
import dev.lru.core.size.Singletons;
import dev.lru.switching.SwitchingReport;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/**
 * Looks at the application's beans as it starts: the audit reads their cache annotations, and the weigher learns which
 * objects they are. It applies with any provider, and with {@code lru.audit.enabled=false}.
 */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean(value = ManagerRegistry.class, search = SearchStrategy.CURRENT)
public final class LruAuditAutoConfiguration {

    /** The most edits between a misspelt cache name and the one that was meant. Short names allow fewer. */
    private static final int SLIP = 2;

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CacheAudit lruCacheAudit(
            ConfigurableListableBeanFactory beans,
            ObjectProvider<LruProperties> properties,
            WrittenSettings written,
            ManagerRegistry managers,
            Environment environment) {
        CacheAudit.Options settings = new CacheAudit.Options(
                WrittenSettings.flag("audit.enabled", environment).orElse(true),
                () -> properties.getObject().audit().ignore(),
                written.cacheNames().isEmpty() ? null : used -> unusedNames(written, used, environment));
        return new CacheAudit(beans, settings, () -> managers.byName().values());
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SingletonRecorder lruSingletonRecorder(ConfigurableListableBeanFactory beans) {
        return new SingletonRecorder(beans);
    }

    private static Map<String, String> unusedNames(WrittenSettings written, Set<String> used, Environment environment) {
        // Hibernate may start in the background, and makes a query's region on its first use.
        boolean regionsMayFollow = WrittenSettings.flag("hibernate.enabled", environment)
                .orElse(SwitchingReport.hibernateCaches(environment));
        return written.unusedCacheNames(used).stream()
                .filter(name -> !regionsMayFollow || !nearest(name, used).isEmpty())
                .collect(Collectors.toMap(name -> name, name -> nearest(name, used)));
    }

    private static String nearest(String written, Set<String> used) {
        return used.stream()
                .filter(name -> !WrittenSettings.isPattern(written))
                .min(Comparator.comparingInt(name -> Misspelling.distance(written, name)))
                .filter(name -> Misspelling.distance(written, name) <= Math.min(SLIP, name.length() / 2))
                .orElse("");
    }

    /** Tells the weigher of each singleton and of its proxy, so that no entry is charged for one. */
    static final class SingletonRecorder implements BeanPostProcessor, DisposableBean {

        private final ConfigurableListableBeanFactory beans;
        private final Singletons singletons = Singletons.open();

        SingletonRecorder(ConfigurableListableBeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (isSingleton(name)) {
                singletons.add(bean);
            }
            return bean;
        }

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return postProcessBeforeInitialization(bean, name);
        }

        @Override
        public void destroy() {
            singletons.close();
        }

        /** A factory's products come by under its name, also where it makes a new one each time. */
        private boolean isSingleton(String name) {
            return beans.containsBeanDefinition(name)
                    && beans.getMergedBeanDefinition(name).isSingleton()
                    && !(beans.containsSingleton(name)
                            && beans.getSingleton(name) instanceof FactoryBean<?> factory
                            && !factory.isSingleton());
        }
    }
}

package dev.lru.autoconfigure;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.ManagerAttachment;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.beans.factory.support.SimpleInstantiationStrategy;
import org.springframework.cache.CacheManager;

/**
 * Every {@link LruCacheManager} of the application, whether or not it is a bean. Each gets a name, and each
 * {@link ManagerAttachment} once. Public for the starter's other packages; not for applications.
 */
public final class ManagerRegistry implements BeanFactoryAware, BeanFactoryPostProcessor, DisposableBean {

    private static final String NO_BEAN = "lru";

    private final IdentityHashMap<LruCacheManager, String> names = new IdentityHashMap<>();

    @SuppressWarnings("NullAway.Init")
    private ConfigurableListableBeanFactory beans;

    ManagerRegistry() {}

    /** Injecting it would search all beans by type, which makes a factory bean and its needs before any is bound. */
    @Override
    public void setBeanFactory(BeanFactory beanFactory) {
        beans = (ConfigurableListableBeanFactory) beanFactory;
    }

    /** The managers made so far, never their proxies, sorted by name. */
    public synchronized Map<String, LruCacheManager> byName() {
        Map<String, LruCacheManager> managers = new TreeMap<>();
        names.forEach((manager, name) -> managers.put(name, manager));
        return managers;
    }

    synchronized String nameOf(LruCacheManager manager) {
        return Objects.requireNonNull(names.get(manager));
    }

    /** Adds a manager that is no bean yet. It is named after the bean that it is about to be, or to be part of. */
    void add(LruCacheManager manager) {
        Method running = SimpleInstantiationStrategy.getCurrentlyInvokedFactoryMethod();
        String name = Stream.of(beans.getBeanNamesForType(CacheManager.class, true, false))
                .filter(beans::isCurrentlyInCreation)
                // Several are in creation when one manager depends on another.
                .max(Comparator.comparing(bean -> beans.getMergedBeanDefinition(bean) instanceof RootBeanDefinition root
                        && Objects.equals(root.getResolvedFactoryMethod(), running)))
                .orElse(NO_BEAN);
        add(manager, name);
    }

    /** Finds the managers that are made with {@code new}. A post-processor added here precedes all others. */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
        beanFactory.addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String beanName) {
                if (bean instanceof LruCacheManager manager && !AopUtils.isAopProxy(bean)) {
                    add(manager, beanName);
                }
                return bean;
            }

            /** The product of a {@code FactoryBean} passes only here. */
            @Override
            public Object postProcessAfterInitialization(Object bean, String beanName) {
                return postProcessBeforeInitialization(bean, beanName);
            }
        });
    }

    /** Spring closes only the managers that are beans. */
    @Override
    public void destroy() {
        byName().values().forEach(LruCacheManager::close);
    }

    private void add(LruCacheManager manager, String name) {
        if (register(manager, name)) {
            beans.getBeanProvider(ManagerAttachment.class).orderedStream().forEach(each -> each.attach(manager));
        }
    }

    private synchronized boolean register(LruCacheManager manager, String name) {
        String unique = names.containsValue(name) ? name + "#" + (names.size() + 1) : name;
        return names.putIfAbsent(manager, unique) == null;
    }
}

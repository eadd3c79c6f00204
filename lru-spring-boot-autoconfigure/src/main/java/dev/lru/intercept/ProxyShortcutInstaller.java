package dev.lru.intercept;

import dev.lru.freshness.probe.Probes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyCreatorSupport;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Dispatcher;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;

/**
 * Gives each class proxy with cache advice a {@link ProxyShortcut}. It has no order, so it runs after the proxy is made.
 * A proxy that it misses or does not recognise gives the same answers, a little more slowly.
 */
public final class ProxyShortcutInstaller implements BeanPostProcessor {

    /** The callback to which Spring sends a class proxy's advised methods. */
    private static final int ADVICE_CALLBACK = 0;

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Factory proxy
                && bean instanceof Advised advised
                && Arrays.stream(advised.getAdvisors())
                        .anyMatch(BeanFactoryCacheOperationSourceAdvisor.class::isInstance)) {
            MethodInterceptor unused = Probes.attempt(
                    "a class proxy's callback", "its hits are a little slower", () -> install(proxy, advised));
        }
        return bean;
    }

    /** The proxy's configuration is the object to which it dispatches the methods of {@link Advised}. */
    private static @Nullable MethodInterceptor install(Factory proxy, Advised advised) throws Exception {
        Callback present = proxy.getCallback(ADVICE_CALLBACK);
        if (present instanceof ProxyShortcut installed) {
            return installed;
        }
        for (Callback callback : proxy.getCallbacks()) {
            if (present.getClass().getSimpleName().equals("DynamicAdvisedInterceptor")
                    && callback instanceof Dispatcher dispatcher
                    && dispatcher.loadObject() instanceof ProxyCreatorSupport config
                    && config.getTargetSource() == advised.getTargetSource()) {
                ProxyShortcut shortcut = new ProxyShortcut(config, (MethodInterceptor) present);
                config.addListener(shortcut);
                proxy.setCallback(ADVICE_CALLBACK, shortcut);
                return shortcut;
            }
        }
        return null;
    }
}

package dev.lru.intercept;

import java.util.Arrays;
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
                && proxy.getCallback(ADVICE_CALLBACK) instanceof MethodInterceptor stock
                && !(stock instanceof ProxyShortcut)
                && Arrays.stream(advised.getAdvisors())
                        .anyMatch(BeanFactoryCacheOperationSourceAdvisor.class::isInstance)) {
            install(proxy, stock);
        }
        return bean;
    }

    /** The proxy's configuration is the object to which it dispatches the methods of {@link Advised}. */
    private static void install(Factory proxy, MethodInterceptor stock) {
        for (Callback callback : proxy.getCallbacks()) {
            if (callback instanceof Dispatcher dispatcher
                    && objectOf(dispatcher) instanceof ProxyCreatorSupport config
                    && config.getTargetSource() == ((Advised) proxy).getTargetSource()) {
                ProxyShortcut shortcut = new ProxyShortcut(config, stock);
                config.addListener(shortcut);
                proxy.setCallback(ADVICE_CALLBACK, shortcut);
                return;
            }
        }
    }

    private static Object objectOf(Dispatcher dispatcher) {
        try {
            return dispatcher.loadObject();
        } catch (Exception failure) {
            throw new IllegalStateException("Spring's dispatchers only return a field", failure);
        }
    }
}

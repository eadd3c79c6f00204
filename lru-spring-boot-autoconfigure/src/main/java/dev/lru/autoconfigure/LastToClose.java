package dev.lru.autoconfigure;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Runs actions once the application's beans have been destroyed. Spring destroys in the reverse order of making, and
 * makes a factory post-processor before any ordinary bean.
 */
final class LastToClose implements BeanFactoryPostProcessor, DisposableBean {

    private final List<Runnable> actions = new CopyOnWriteArrayList<>();

    void add(Runnable action) {
        actions.add(action);
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

    @Override
    public void destroy() {
        actions.forEach(Runnable::run);
    }
}

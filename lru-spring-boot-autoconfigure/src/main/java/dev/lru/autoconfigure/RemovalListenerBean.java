package dev.lru.autoconfigure;

import dev.lru.core.RemovalCause;
import dev.lru.core.RemovalListener;
import dev.lru.switching.BeanTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/**
 * Passes a listener bean the removals that fit its type arguments. The bean is fetched late, since it may well depend
 * on the cache manager; removals that happen before it can be made wait for it.
 */
final class RemovalListenerBean implements RemovalListener<Object, Object> {

    private final ConfigurableListableBeanFactory beans;
    private final String name;
    private final Class<?> keyType;
    private final Class<?> valueType;
    private final List<Consumer<RemovalListener<Object, Object>>> waiting = new ArrayList<>();
    private volatile @Nullable RemovalListener<Object, Object> listener;

    RemovalListenerBean(ConfigurableListableBeanFactory beans, String name) {
        this.beans = beans;
        this.name = name;
        ResolvableType type = BeanTypes.of(beans, name, RemovalListener.class);
        this.keyType = type.getGeneric(0).toClass();
        this.valueType = type.getGeneric(1).toClass();
    }

    @Override
    public void onRemoval(Object key, @Nullable Object value, RemovalCause cause) {
        if (!keyType.isInstance(key) || !(valueType == Object.class || valueType.isInstance(value))) {
            return;
        }
        RemovalListener<Object, Object> ready = listener;
        if (ready == null) {
            deliverWhenReady(late -> late.onRemoval(key, value, cause));
        } else {
            ready.onRemoval(key, value, cause);
        }
    }

    /** Fetches the bean, and hands it the removals that have waited. */
    @SuppressWarnings("unchecked") // onRemoval checks the types.
    void connect() {
        RemovalListener<Object, Object> bean = (RemovalListener<Object, Object>) beans.getBean(name);
        List<Consumer<RemovalListener<Object, Object>>> due;
        synchronized (waiting) {
            listener = bean;
            due = List.copyOf(waiting);
            waiting.clear();
        }
        for (Consumer<RemovalListener<Object, Object>> removal : due) {
            try {
                removal.accept(bean);
            } catch (RuntimeException e) {
                LogFactory.getLog(getClass()).warn("The removal listener '" + name + "' failed", e);
            }
        }
    }

    private void deliverWhenReady(Consumer<RemovalListener<Object, Object>> removal) {
        boolean worthTrying;
        synchronized (waiting) {
            worthTrying = waiting.isEmpty();
            waiting.add(removal);
        }
        if (beans.containsSingleton(name) || (worthTrying && !beans.isCurrentlyInCreation(name))) {
            try {
                connect();
            } catch (BeanCreationException needsABeanThatIsBeingMade) {
                // The end of start-up connects again, and reports a failure that lasts.
            }
        }
    }
}

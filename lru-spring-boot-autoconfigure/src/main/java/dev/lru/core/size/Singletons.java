package dev.lru.core.size;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The objects that one container keeps alive, and that therefore weigh nothing in any entry. They are known by
 * identity, since another instance of a bean's class may well be a value.
 */
public final class Singletons implements AutoCloseable {

    private static final List<Singletons> OPEN = new CopyOnWriteArrayList<>();

    // Weakly, as a container may drop a bean before it closes.
    private final Map<Class<?>, List<WeakReference<Object>>> byClass = new ConcurrentHashMap<>();

    private Singletons() {}

    /** Returns an empty set, which every weighing consults until it is closed. */
    public static Singletons open() {
        Singletons singletons = new Singletons();
        OPEN.add(singletons);
        return singletons;
    }

    public void add(Object singleton) {
        if (!contains(singleton)) {
            List<WeakReference<Object>> instances =
                    byClass.computeIfAbsent(singleton.getClass(), type -> new CopyOnWriteArrayList<>());
            instances.removeIf(instance -> instance.refersTo(null));
            instances.add(new WeakReference<>(singleton));
        }
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }

    static boolean includes(Object object) {
        for (Singletons singletons : OPEN) {
            if (singletons.contains(object)) {
                return true;
            }
        }
        return false;
    }

    static boolean includesAnyOf(Class<?> type) {
        return OPEN.stream().anyMatch(singletons -> singletons.byClass.containsKey(type));
    }

    private boolean contains(Object object) {
        List<WeakReference<Object>> instances = byClass.get(object.getClass());
        if (instances != null) {
            for (WeakReference<Object> instance : instances) {
                if (instance.refersTo(object)) {
                    return true;
                }
            }
        }
        return false;
    }
}

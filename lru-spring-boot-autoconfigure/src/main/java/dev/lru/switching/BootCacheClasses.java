package dev.lru.switching;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.util.LambdaSafe;
import org.springframework.cache.CacheManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Boot's cache classes, reached by name because Boot 4 moved them. */
public final class BootCacheClasses {

    public static final String BOOT_3 = "org.springframework.boot.autoconfigure.cache.";
    public static final String BOOT_4 = "org.springframework.boot.cache.autoconfigure.";
    public static final String CUSTOMIZER = "CacheManagerCustomizer";

    private BootCacheClasses() {}

    static @Nullable Class<?> find(String simpleName, ClassLoader classLoader) {
        Class<?> moved = load(BOOT_4 + simpleName, classLoader);
        return moved != null ? moved : load(BOOT_3 + simpleName, classLoader);
    }

    static @Nullable Class<?> load(String className, ClassLoader classLoader) {
        try {
            return ClassUtils.forName(className, classLoader);
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    /** Applies the {@code CacheManagerCustomizer} beans whose type argument fits, as Boot does for its managers. */
    public static void customize(CacheManager manager, ListableBeanFactory beans, ClassLoader classLoader) {
        Class<?> type = find(CUSTOMIZER, classLoader);
        if (type != null && BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type).length > 0) {
            customize(manager, beans, type);
        }
    }

    private static <C> void customize(CacheManager manager, ListableBeanFactory beans, Class<C> type) {
        List<C> customizers = beans.getBeanProvider(type).orderedStream().toList();
        LambdaSafe.callbacks(type, customizers, manager).invoke(customizer -> callCustomizer(customizer, manager));
    }

    /** Calls any of Boot's cache customizers, whose methods all have the same name. */
    static void callCustomizer(Object customizer, Object argument) {
        Method customize = ClassUtils.getAllInterfacesAsSet(customizer).stream()
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> method.getName().equals("customize")
                        && method.getParameterCount() == 1
                        && method.getParameterTypes()[0].isInstance(argument))
                .findFirst()
                .orElseThrow();
        ReflectionUtils.makeAccessible(customize);
        ReflectionUtils.invokeMethod(customize, customizer, argument);
    }
}

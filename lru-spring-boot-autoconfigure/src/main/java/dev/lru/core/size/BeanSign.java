package dev.lru.core.size;

import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.Set;

/** What a class shows of being a Spring bean. It is read by name, as Spring need not be present. */
enum BeanSign {
    NONE,
    COMPONENT,
    PROXY;

    static BeanSign of(Class<?> type) {
        Set<String> supertypes = SharedObjects.namesWithSupertypes(type);
        if (supertypes.contains("org.springframework.aop.SpringProxy")) {
            // Spring Data's projections are proxies too, and they are rows.
            return supertypes.contains("org.springframework.data.projection.TargetAware") ? NONE : PROXY;
        }
        if (Shapes.isJdk(type)) {
            return NONE;
        }
        Set<String> annotations = new HashSet<>();
        addAnnotations(type, annotations);
        // In another scope, such as prototype, an instance may belong to the value alone.
        return annotations.contains("org.springframework.stereotype.Component")
                        && !annotations.contains("org.springframework.context.annotation.Scope")
                ? COMPONENT
                : NONE;
    }

    /** Where a context has shown its own instances of a component's class, any other was made with {@code new}. */
    boolean marksABean(Class<?> type) {
        return this == PROXY || (this == COMPONENT && !Singletons.includesAnyOf(type));
    }

    private static void addAnnotations(Class<?> annotated, Set<String> names) {
        for (Annotation annotation : annotated.getDeclaredAnnotations()) {
            if (names.add(annotation.annotationType().getName())) {
                addAnnotations(annotation.annotationType(), names);
            }
        }
    }
}

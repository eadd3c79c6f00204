package dev.lru.audit;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Reads the cache names of JSR-107's annotations, as Spring does. It goes by name, as that API is optional. */
final class JCacheNames {

    static final String PACKAGE = "javax.cache.annotation.";

    private static final List<String> OPERATIONS = List.of("CacheResult", "CachePut", "CacheRemove", "CacheRemoveAll");

    private JCacheNames() {}

    /** Leaves out the names that the application's own resolver looks up. */
    static List<String> of(CachedMethod cached) {
        List<String> names = new ArrayList<>();
        for (String type : OPERATIONS) {
            MergedAnnotation<?> operation = cached.annotations().get(PACKAGE + type);
            if (!(operation.getSource() instanceof Method method) || hasResolver(operation)) {
                continue;
            }
            MergedAnnotation<?> defaults =
                    defaults(method.getDeclaringClass(), cached.bean().type());
            if (!hasResolver(defaults)) {
                names.add(text(operation, "cacheName")
                        .or(() -> text(defaults, "cacheName"))
                        .orElseGet(() -> generatedName(method)));
                text(operation, "exceptionCacheName").ifPresent(names::add);
            }
        }
        return names;
    }

    private static MergedAnnotation<?> defaults(Class<?> declaring, Class<?> bean) {
        MergedAnnotation<?> declared = MergedAnnotations.from(declaring).get(PACKAGE + "CacheDefaults");
        return declared.isPresent() ? declared : MergedAnnotations.from(bean).get(PACKAGE + "CacheDefaults");
    }

    private static boolean hasResolver(MergedAnnotation<?> annotation) {
        return annotation.isPresent() && annotation.hasNonDefaultValue("cacheResolverFactory");
    }

    private static Optional<String> text(MergedAnnotation<?> annotation, String attribute) {
        return annotation.getValue(attribute, String.class).filter(StringUtils::hasText);
    }

    private static String generatedName(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .map(Class::getName)
                .collect(Collectors.joining(",", ClassUtils.getQualifiedMethodName(method) + "(", ")"));
    }
}

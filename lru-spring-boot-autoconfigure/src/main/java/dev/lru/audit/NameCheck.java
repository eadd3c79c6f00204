package dev.lru.audit;

import java.util.ArrayList;
import java.util.List;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** Finds operations for which Spring will find no cache, so that every call fails. */
final class NameCheck {

    private NameCheck() {}

    static List<Finding> check(CachedMethod cached, CacheLookup lookup) {
        List<Finding> findings = new ArrayList<>();
        for (CacheOperation operation : cached.operations()) {
            if (CacheLookup.ownerOf(lookup.managerOf(operation)) != Owner.OURS) {
                continue;
            }
            if (operation.getCacheNames().isEmpty() && cached.bean().showsAllAnnotations()) {
                findings.add(Finding.Kind.CACHE_NAME.at(
                        cached, "it names no cache, so every call fails.", fix(cached), cached.isSurelyMeant()));
            }
            for (String name : operation.getCacheNames()) {
                if (lookup.find(operation, name).owner() == Owner.MISSING) {
                    findings.add(Finding.Kind.CACHE_NAME.at(
                            cached,
                            "the manager's cache names are fixed and lack \"" + name + "\", so every call fails.",
                            "Correct the name, or add it to spring.cache.cache-names.",
                            cached.isSurelyMeant()));
                }
            }
        }
        return findings;
    }

    private static String fix(CachedMethod cached) {
        Class<?> bean = cached.bean().type();
        Class<?> declaring = cached.method().getDeclaringClass();
        if (declaring == bean || !AnnotatedElementUtils.hasAnnotation(bean, CacheConfig.class)) {
            return "Set cacheNames in the annotation, or in a @CacheConfig on " + declaring.getSimpleName() + ".";
        }
        return "Spring reads @CacheConfig from the class that declares the method, " + declaring.getSimpleName()
                + ". Override the method in " + bean.getSimpleName() + ", and call super.";
    }
}

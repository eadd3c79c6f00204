package dev.lru.audit;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;

/** Finds annotated methods that the bean's proxy cannot intercept. */
final class ReachCheck {

    private ReachCheck() {}

    /** Returns null for a method that can be reached. */
    static @Nullable Finding check(CachedMethod cached) {
        int modifiers = cached.method().getModifiers();
        if (Modifier.isStatic(modifiers)) {
            return unreachable(cached, "it is static", "Make it an instance method.");
        }
        if (Modifier.isPrivate(modifiers)) {
            return unreachable(cached, "it is private", "Make it public, and call it from another bean.");
        }
        Object instance = cached.bean().instance();
        if (instance instanceof Advised proxy && AopUtils.isJdkDynamicProxy(instance)) {
            return implementsAny(cached, proxy.getProxiedInterfaces())
                    ? null
                    : unreachable(
                            cached,
                            "the bean's proxy has only the methods of its interfaces",
                            "Declare it in an interface of the bean, or set spring.aop.proxy-target-class=true.");
        }
        // A bean that does not exist yet may still get a proxy of its interfaces.
        boolean hasClassProxy = instance != null
                || !implementsAny(
                        cached,
                        ClassUtils.getAllInterfacesForClass(cached.bean().type()));
        return Modifier.isFinal(modifiers) && hasClassProxy
                ? unreachable(cached, "it is final", "Remove final; in Kotlin, make it open.")
                : null;
    }

    private static boolean implementsAny(CachedMethod cached, Class<?>[] interfaces) {
        return Arrays.stream(interfaces)
                .flatMap(each -> Arrays.stream(each.getMethods()))
                .filter(declared -> declared.getName().equals(cached.method().getName()))
                .anyMatch(declared -> AopUtils.getMostSpecificMethod(
                                declared, cached.bean().type())
                        .equals(cached.method()));
    }

    private static Finding unreachable(CachedMethod cached, String reason, String fix) {
        return Finding.Kind.UNREACHABLE.warningAt(
                cached,
                "its cache annotation has no effect, because no proxy can reach the method: " + reason + ".",
                fix);
    }
}

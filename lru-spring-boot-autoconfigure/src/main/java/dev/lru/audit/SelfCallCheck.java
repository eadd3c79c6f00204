package dev.lru.audit;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/** Finds calls through {@code this} to an annotated method, which go past the proxy and so past the cache. */
final class SelfCallCheck {

    private final ScannedBean bean;
    private final Map<Executable, CachedMethod> annotated = new HashMap<>();
    private final Map<Executable, Set<Executable>> callers = new HashMap<>();

    private SelfCallCheck(List<CachedMethod> ofOneBean, ClassFiles classFiles) {
        bean = ofOneBean.get(0).bean();
        ofOneBean.forEach(cached -> annotated.put(cached.method(), cached));
        classFiles.bodiesOf(bean.type()).forEach((caller, body) -> {
            for (MethodBody.Call call : body.calls()) {
                Method target = call.targetIn(bean.type());
                if (target != null) {
                    callers.computeIfAbsent(target, unused -> new HashSet<>()).add(caller);
                }
            }
        });
    }

    static List<Finding> check(List<CachedMethod> methods, ClassFiles classFiles) {
        Map<Class<?>, List<CachedMethod>> byBean = methods.stream()
                .filter(cached -> !cached.bean().type().isInterface())
                .collect(Collectors.groupingBy(cached -> cached.bean().type()));
        List<Finding> findings = new ArrayList<>();
        for (List<CachedMethod> ofOneBean : byBean.values()) {
            SelfCallCheck check = new SelfCallCheck(ofOneBean, classFiles);
            // A class's annotation also covers its helpers, which are meant to be called directly.
            ofOneBean.stream().filter(CachedMethod::annotated).forEach(cached -> check.addFinding(cached, findings));
        }
        return findings;
    }

    private void addFinding(CachedMethod called, List<Finding> findings) {
        Set<String> culprits = new TreeSet<>();
        addCulprits(called.method(), called, new HashSet<>(), culprits);
        if (!culprits.isEmpty()) {
            findings.add(
                    Finding.Kind.SELF_CALL.warningAt(
                            called,
                            "it is called through this from " + String.join(" and ", culprits)
                                    + ", which goes past the proxy, so "
                                    + (writes(called) ? "the old value stays cached." : "nothing is cached."),
                            "Move it to another bean, call it on the bean itself (injected with @Lazy), or annotate the caller."));
        }
    }

    /** Follows the callers up through lambdas and private methods, to the methods that can be called from outside. */
    private void addCulprits(Executable method, CachedMethod called, Set<Executable> seen, Set<String> culprits) {
        for (Executable caller : callers.getOrDefault(method, Set.of())) {
            if (!seen.add(caller) || makesUpFor(annotated.get(caller), called) || runsOnTheProxy(caller)) {
                continue;
            }
            boolean isHelper = Modifier.isPrivate(caller.getModifiers()) && callers.containsKey(caller);
            if (isHelper || isOverridden(caller)) {
                addCulprits(caller, called, seen, culprits);
            } else {
                culprits.add(caller instanceof Method ? CachedMethod.signature(caller) : "the constructor");
            }
        }
    }

    /** Whether the caller's own annotations show that the called method's are not needed. */
    private static boolean makesUpFor(@Nullable CachedMethod caller, CachedMethod called) {
        if (caller == null) {
            return false;
        }
        if (!writes(called)) {
            // A writer wants a fresh value. A reader of the same cache stores the result, unless it recurses.
            return writes(caller)
                    || (!caller.method().equals(called.method())
                            && namesOf(caller).containsAll(namesOf(called)));
        }
        return (!called.evictsTags() || caller.evictsTags())
                && called.operations().stream()
                        .filter(SelfCallCheck::isWrite)
                        .allMatch(write -> repeats(caller, write));
    }

    private static boolean repeats(CachedMethod caller, CacheOperation write) {
        return caller.evictsTags()
                || caller.operations().stream()
                        .filter(own -> isWrite(own) && (CachedMethod.hasKey(write) || !CachedMethod.hasKey(own)))
                        .flatMap(own -> own.getCacheNames().stream())
                        .toList()
                        .containsAll(write.getCacheNames());
    }

    private static boolean writes(CachedMethod cached) {
        return cached.evictsTags() || cached.operations().stream().anyMatch(SelfCallCheck::isWrite);
    }

    private static boolean isWrite(CacheOperation operation) {
        return !(operation instanceof CacheableOperation);
    }

    private static List<String> namesOf(CachedMethod cached) {
        return cached.operations().stream()
                .flatMap(operation -> operation.getCacheNames().stream())
                .toList();
    }

    /** An overridden method runs only where its override calls it. */
    private boolean isOverridden(Executable caller) {
        return caller instanceof Method method
                && !AopUtils.getMostSpecificMethod(method, bean.type()).equals(method);
    }

    /** A class proxy cannot pass a final method on to its target, so there {@code this} is the proxy. */
    private boolean runsOnTheProxy(Executable caller) {
        return Modifier.isFinal(caller.getModifiers())
                && !Modifier.isPrivate(caller.getModifiers())
                && !callers.containsKey(caller)
                && !AopUtils.isJdkDynamicProxy(bean.instance());
    }
}

package dev.lru.intercept;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.AopInvocationException;
import org.springframework.aop.RawTargetAccess;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.AdvisedSupport;
import org.springframework.aop.framework.AdvisedSupportListener;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.MethodProxy;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.ClassUtils;

/**
 * Stands before a class proxy's own callback, which spends as long finding a method's advice as a hit takes. Where the
 * cache is the outermost advice, nothing would run before it, so this goes straight to the method's plan.
 */
@SuppressWarnings("serial") // Serializable if the proxy's other parts are, as Spring's callback is.
final class ProxyShortcut implements MethodInterceptor, AdvisedSupportListener, Serializable {

    /** A null plan leaves the method to Spring's callback. */
    private record Route(@Nullable Plan plan, TargetSource source, Object target, InnerInvocation pattern) {}

    private static final boolean COROUTINES =
            ClassUtils.isPresent("kotlinx.coroutines.reactor.MonoKt", ProxyShortcut.class.getClassLoader());

    private final AdvisedSupport proxyConfig;
    private final MethodInterceptor stock;

    /** Never changed once it is visible. A proxy passes the same {@code Method} object on every call. */
    private transient volatile IdentityHashMap<Method, Route> routes = new IdentityHashMap<>();

    ProxyShortcut(AdvisedSupport proxyConfig, MethodInterceptor stock) {
        this.proxyConfig = proxyConfig;
        this.stock = stock;
    }

    @Override
    public @Nullable Object intercept(Object proxy, Method method, Object[] args, MethodProxy methodProxy)
            throws Throwable {
        Route route = routes.get(method);
        // Listeners hear neither of a new target nor of an exposed proxy.
        if (route == null || route.source() != proxyConfig.getTargetSource()) {
            route = findRoute(proxy, method);
        }
        if (route == null || route.plan() == null || proxyConfig.isExposeProxy()) {
            return stock.intercept(proxy, method, args, methodProxy);
        }
        Object target = route.target();
        Object result = route.plan().lookUp(target, args);
        if (result instanceof FirstLook.Unanswered unanswered) {
            InnerInvocation inner = route.pattern().with(proxy, args);
            if (inner.suspends) {
                return SuspendingCalls.answer(route.plan(), unanswered, inner, target);
            }
            result = route.plan().answer(unanswered, inner, target);
        }
        return result == null || result == target ? asSpringReturns(result, proxy, method) : result;
    }

    private static @Nullable Object asSpringReturns(@Nullable Object nullOrTarget, Object proxy, Method method) {
        if (nullOrTarget != null) {
            return RawTargetAccess.class.isAssignableFrom(method.getDeclaringClass()) ? nullOrTarget : proxy;
        }
        if (method.getReturnType().isPrimitive() && method.getReturnType() != void.class) {
            throw new AopInvocationException(
                    "Null return value from advice does not match primitive return type for: " + method);
        }
        return null;
    }

    /** Null if the route cannot be known yet, or may differ between calls. */
    private @Nullable Route findRoute(Object proxy, Method method) throws Exception {
        IdentityHashMap<Method, Route> known = routes;
        TargetSource source = proxyConfig.getTargetSource();
        Object target = source.isStatic() ? source.getTarget() : null;
        if (target == null) {
            return null;
        }
        List<Object> advice = proxyConfig.getInterceptorsAndDynamicInterceptionAdvice(method, target.getClass());
        List<Object> inner = advice.isEmpty() ? List.of() : List.copyOf(advice.subList(1, advice.size()));
        Route route = new Route(null, source, target, new InnerInvocation(proxy, target, method, inner));
        if (!advice.isEmpty() && advice.get(0) instanceof LruCacheInterceptor interceptor) {
            Plan plan = interceptor.planOf(BridgeMethodResolver.findBridgedMethod(method), target);
            if (plan == null) {
                return null;
            }
            if (!route.pattern().suspends || (COROUTINES && SuspendingCalls.canAnswer(plan, method))) {
                route = new Route(plan, source, target, route.pattern());
            }
        }
        remember(known, method, route);
        return route;
    }

    /** If the routes are no longer the known ones, the advice may have changed since this one was found. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized void remember(IdentityHashMap<Method, Route> known, Method method, Route route) {
        if (routes == known) {
            IdentityHashMap<Method, Route> more = new IdentityHashMap<>(known);
            more.put(method, route);
            routes = more;
        }
    }

    @Override
    public synchronized void adviceChanged(AdvisedSupport changed) {
        routes = new IdentityHashMap<>();
    }

    @Override
    public void activated(AdvisedSupport activated) {}

    @Serial
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        routes = new IdentityHashMap<>();
    }
}

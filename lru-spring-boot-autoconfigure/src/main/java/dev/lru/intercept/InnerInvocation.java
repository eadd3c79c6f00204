package dev.lru.intercept;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.core.KotlinDetector;

/**
 * The advice further in than the cache, and then the method. Spring examines the method anew for each invocation that
 * it makes and runs, so calls get copies of one.
 */
final class InnerInvocation extends ReflectiveMethodInvocation implements Cloneable {

    /** Whether the method is a Kotlin suspending function, which Spring runs as a publisher. */
    final boolean suspends;

    InnerInvocation(Object proxy, Object target, Method method, List<Object> advice) {
        super(proxy, target, method, null, target.getClass(), advice);
        suspends = KotlinDetector.isSuspendingFunction(method);
    }

    @SuppressWarnings("unchecked")
    InnerInvocation with(Object calledProxy, @Nullable Object[] args) throws CloneNotSupportedException {
        InnerInvocation call = calledProxy == proxy
                ? (InnerInvocation) clone()
                : new InnerInvocation(calledProxy, target, method, (List<Object>) interceptorsAndDynamicMethodMatchers);
        call.arguments = args;
        return call;
    }

    @Override
    protected @Nullable Object invokeJoinpoint() throws Throwable {
        if (suspends) {
            return super.invokeJoinpoint();
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        } catch (IllegalAccessException | IllegalArgumentException notRun) {
            // Spring makes the method accessible for good, or says what is wrong with the arguments.
            return super.invokeJoinpoint();
        }
    }
}

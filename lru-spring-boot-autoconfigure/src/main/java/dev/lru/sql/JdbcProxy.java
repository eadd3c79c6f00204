package dev.lru.sql;

import dev.lru.freshness.spring.WatchedJdbc;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** Passes the calls of one JDBC interface on to the driver's object, or the pool's. */
abstract class JdbcProxy<T extends Wrapper> implements InvocationHandler {

    private static final Object[] NO_ARGUMENTS = {};

    final T target;
    final T proxy;

    JdbcProxy(T target, Class<? extends T> type) {
        this.target = target;
        proxy = type.cast(Proxy.newProxyInstance(JdbcProxy.class.getClassLoader(), new Class<?>[] {type}, this));
    }

    /** Any call but those of {@link Object} and {@link Wrapper}. */
    abstract @Nullable Object handle(Method method, @Nullable Object[] arguments) throws Throwable;

    /** Hears that the application has taken an object behind the proxy. */
    void unwrapped(Class<?> type) {}

    @Override
    public final @Nullable Object invoke(Object self, Method method, @Nullable Object @Nullable [] given)
            throws Throwable {
        @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? self == arguments[0] : pass(method, arguments);
        }
        if (method.getDeclaringClass() != Wrapper.class) {
            return handle(method, arguments);
        }
        boolean unwraps = method.getName().equals("unwrap");
        if (arguments[0] == WatchedJdbc.class && this instanceof WatchedJdbc) {
            return unwraps ? this : true;
        }
        Object result = pass(method, arguments);
        if (unwraps && arguments[0] instanceof Class<?> type) {
            unwrapped(type);
        }
        return result;
    }

    final @Nullable Object pass(Method method, @Nullable Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getTargetException();
        }
    }
}

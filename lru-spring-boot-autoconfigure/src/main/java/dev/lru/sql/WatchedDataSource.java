package dev.lru.sql;

import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Arrays;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Hands out watched connections. It is a proxy of the data source's own class, so injection by that type still works. */
final class WatchedDataSource implements MethodInterceptor {

    private static final boolean SPRING_JDBC = ClassUtils.isPresent(
            "org.springframework.jdbc.datasource.SmartDataSource", WatchedDataSource.class.getClassLoader());

    private final DataSource target;
    private final AutoEvict autoEvict;
    private final boolean reusesConnection;
    private volatile @Nullable Object staleCopy;
    private volatile @Nullable WatchedConnection reused;

    private WatchedDataSource(DataSource target, AutoEvict autoEvict) {
        this.target = target;
        this.autoEvict = autoEvict;
        reusesConnection = SPRING_JDBC && SpringJdbc.reusesConnection(target);
    }

    static DataSource of(DataSource target, AutoEvict autoEvict) {
        if (SPRING_JDBC && SpringJdbc.watchBehind(target, autoEvict)) {
            return target;
        }
        WatchedDataSource watcher = new WatchedDataSource(target, autoEvict);
        boolean byClass = canBeSubclassed(target.getClass());
        ProxyFactory factory = new ProxyFactory(target);
        factory.setProxyTargetClass(byClass);
        factory.addAdvice(watcher);
        DataSource proxy = (DataSource) factory.getProxy();
        if (byClass && target.getClass().isInstance(proxy)) {
            ReflectionUtils.shallowCopyFieldState(target, proxy);
            watcher.staleCopy = proxy;
        }
        return proxy;
    }

    private static boolean canBeSubclassed(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers())
                && !type.isHidden()
                && !ClassUtils.getUserClass(type).getModule().isNamed()
                && Arrays.stream(type.getMethods())
                        .noneMatch(method ->
                                method.getName().equals("getConnection") && Modifier.isFinal(method.getModifiers()));
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        @Nullable Object[] arguments = call.getArguments();
        for (int i = 0; i < arguments.length; i++) {
            // A pool knows only its own connections, as in Hikari's evictConnection.
            if (arguments[i] instanceof Connection given
                    && Proxy.isProxyClass(given.getClass())
                    && Proxy.getInvocationHandler(given) instanceof WatchedConnection watched) {
                arguments[i] = watched.unwatched();
            }
        }
        Object result = call.proceed();
        if (!(result instanceof Connection connection) || call.getMethod().getReturnType() != Connection.class) {
            return result;
        }
        Object proxy = staleCopy;
        if (proxy != null) {
            // Boot's pool meters read a field of the bean, which the pool sets when it starts.
            ReflectionUtils.shallowCopyFieldState(target, proxy);
            staleCopy = null;
        }
        WatchedConnection watched = reused;
        if (watched == null || watched.unwatched() != connection) {
            watched = new WatchedConnection(connection, autoEvict, reusesConnection);
            if (reusesConnection) {
                reused = watched;
            }
        }
        return watched.proxy;
    }

    /** A class of its own, so that nothing links to spring-jdbc until it is known to be present. */
    private static final class SpringJdbc {

        static boolean reusesConnection(DataSource source) {
            return source instanceof SingleConnectionDataSource;
        }

        /** Transaction managers look behind this kind of proxy, so they would commit unseen. */
        static boolean watchBehind(DataSource source, AutoEvict autoEvict) {
            if (!(source instanceof TransactionAwareDataSourceProxy aware)) {
                return false;
            }
            DataSource behind = aware.getTargetDataSource();
            if (behind != null && !isWatched(behind)) {
                aware.setTargetDataSource(of(behind, autoEvict));
            }
            return true;
        }

        private static boolean isWatched(@Nullable Object source) {
            return source instanceof Advised advised
                    && (Arrays.stream(advised.getAdvisors())
                                    .anyMatch(each -> each.getAdvice() instanceof WatchedDataSource)
                            || isWatched(AopProxyUtils.getSingletonTarget(source)));
        }
    }
}

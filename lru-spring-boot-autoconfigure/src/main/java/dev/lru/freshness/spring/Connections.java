package dev.lru.freshness.spring;

import dev.lru.freshness.probe.Probes;
import jakarta.persistence.EntityManager;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.ConnectionProxy;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the connections that the calling thread holds. Asking a lazy proxy or a JPA session for its connection would
 * take one from the pool, so this looks behind them.
 */
final class Connections {

    private static final ClassLoader LOADER = Connections.class.getClassLoader();
    private static final boolean JDBC =
            ClassUtils.isPresent("org.springframework.jdbc.datasource.ConnectionHolder", LOADER);
    private static final boolean HIBERNATE =
            SpringTransactions.JPA && ClassUtils.isPresent("org.hibernate.Session", LOADER);

    /**
     * @param pool the key of the resource in Spring: a data source, or a JPA factory
     * @param jpa whether a persistence context holds the connection
     */
    record InUse(Object pool, Connection connection, boolean jpa) {}

    private Connections() {}

    static boolean isHolder(Object resource) {
        return JDBC && resource instanceof ConnectionHolder;
    }

    /** Throws if that cannot be told, as of a connection that is broken. */
    static List<InUse> held() throws SQLException {
        return find(false);
    }

    /** Also asks a JPA provider other than Hibernate, which has had its connection since its writing transaction began. */
    static List<InUse> heldByWriter() throws SQLException {
        return find(hasOpaqueProvider());
    }

    /** Whether the thread has a persistence context that cannot be asked for its connection without taking one. */
    static boolean hasOpaqueProvider() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (SpringTransactions.JPA
                    && PersistenceContexts.isHeldBy(resource)
                    && !(HIBERNATE && Hibernate.owns(resource))) {
                return true;
            }
        }
        return false;
    }

    private static List<InUse> find(boolean asksProviders) throws SQLException {
        Map<Object, Object> resources = TransactionSynchronizationManager.getResourceMap();
        if (resources.isEmpty()) {
            return List.of();
        }
        List<InUse> held = new ArrayList<>(2);
        for (Map.Entry<Object, Object> resource : resources.entrySet()) {
            boolean jpa = HIBERNATE && PersistenceContexts.isHeldBy(resource.getValue());
            Connection connection = jpa
                    ? Hibernate.connectionOf(resource.getValue())
                    : isHolder(resource.getValue()) ? Jdbc.connectionOf(resource.getValue(), asksProviders) : null;
            if (connection != null && !(JDBC && Jdbc.isStillLazy(connection))) {
                held.add(new InUse(resource.getKey(), connection, jpa));
            }
        }
        return held;
    }

    /** A class of its own, so that nothing links to spring-jdbc until it is known to be present. */
    private static final class Jdbc {

        private static final String LAZY_HANDLER = "LazyConnectionInvocationHandler";

        private static final @Nullable Field LAZY_TARGET = Probes.attempt(
                "the target of a lazy connection",
                "transactions on lazy connections store no values",
                () -> Probes.field(
                        ClassUtils.forName(LazyConnectionDataSourceProxy.class.getName() + "$" + LAZY_HANDLER, LOADER),
                        "target"));

        /** Any handle but the simple one is a JPA provider's. */
        static @Nullable Connection connectionOf(Object resource, boolean asksProviders) {
            ConnectionHolder holder = (ConnectionHolder) resource;
            ConnectionHandle handle = holder.getConnectionHandle();
            return handle instanceof SimpleConnectionHandle || (handle != null && asksProviders)
                    ? holder.getConnection()
                    : null;
        }

        static boolean isStillLazy(Connection connection) throws SQLException {
            if (!connection.isWrapperFor(ConnectionProxy.class)) {
                return false;
            }
            ConnectionProxy proxy = connection.unwrap(ConnectionProxy.class);
            Object handler = Proxy.isProxyClass(proxy.getClass()) ? Proxy.getInvocationHandler(proxy) : proxy;
            if (!handler.getClass().getSimpleName().equals(LAZY_HANDLER)) {
                return false;
            }
            if (LAZY_TARGET == null) {
                throw new SQLException("Cannot tell whether a lazy connection has been fetched");
            }
            return ReflectionUtils.getField(LAZY_TARGET, handler) == null;
        }
    }

    /** A class of its own, so that nothing links to Hibernate until it is known to be present. */
    private static final class Hibernate {

        static boolean owns(Object resource) {
            EntityManager context = ((EntityManagerHolder) resource).getEntityManager();
            return !context.isOpen() || context.getDelegate() instanceof SharedSessionContractImplementor;
        }

        static @Nullable Connection connectionOf(Object resource) {
            EntityManager context = ((EntityManagerHolder) resource).getEntityManager();
            if (!context.isOpen() || !(context.getDelegate() instanceof SharedSessionContractImplementor session)) {
                return null;
            }
            LogicalConnectionImplementor logical = session.getJdbcCoordinator().getLogicalConnection();
            return logical.isPhysicallyConnected() ? logical.getPhysicalConnection() : null;
        }
    }
}

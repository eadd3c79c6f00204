package dev.lru.freshness.spring;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** After a failed statement, PostgreSQL answers a commit with a rollback, and its driver reports success. */
public final class SilentRollbacks {

    private static final ClassLoader LOADER = SilentRollbacks.class.getClassLoader();

    private static final boolean JDBC =
            ClassUtils.isPresent("org.springframework.jdbc.datasource.ConnectionHolder", LOADER);

    /** Where the driver keeps the state that the server last reported, so that asking costs no round trip. */
    private static final @Nullable Method STATE = stateMethod();

    private SilentRollbacks() {}

    /** Whether a connection of this thread's transaction will roll back whatever it is told. */
    public static boolean isPending() {
        if (JDBC) {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (Jdbc.isAborted(resource)) {
                    return true;
                }
            }
        }
        return false;
    }

    static boolean holdsConnection(Object resource) {
        return JDBC && resource instanceof ConnectionHolder;
    }

    private static @Nullable Method stateMethod() {
        try {
            return ClassUtils.forName("org.postgresql.core.BaseConnection", LOADER)
                    .getMethod("getTransactionState");
        } catch (ReflectiveOperationException | LinkageError otherDriver) {
            return null;
        }
    }

    /** A class of its own, so that nothing links to spring-jdbc until it is known to be present. */
    private static final class Jdbc {

        static boolean isAborted(Object resource) {
            if (!(resource instanceof ConnectionHolder holder) || holder.getConnectionHandle() == null) {
                return false;
            }
            try {
                Connection connection = holder.getConnection();
                if (STATE != null && connection.isWrapperFor(STATE.getDeclaringClass())) {
                    return String.valueOf(STATE.invoke(connection.unwrap(STATE.getDeclaringClass())))
                            .equals("FAILED");
                }
                if ("PostgreSQL".equals(connection.getMetaData().getDatabaseProductName())) {
                    try (Statement probe = connection.createStatement()) {
                        probe.execute("select 1");
                    }
                }
                return false;
            } catch (SQLException | ReflectiveOperationException | RuntimeException inDoubt) {
                return true;
            }
        }
    }
}

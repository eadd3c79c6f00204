package dev.lru.freshness.spring;

import dev.lru.freshness.Caller;
import dev.lru.freshness.transaction.Transaction;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Finds out whether a commit that will be reported as a success is really a rollback.
 *
 * <p>After a failed statement, PostgreSQL answers a commit with a rollback, and its driver reports success. After a
 * deadlock, MySQL has rolled everything back, and later statements begin a new transaction. MySQL leaves no sign of
 * that but the loss of its savepoints, so a transaction that has values at stake is given one.
 */
public final class SilentRollbacks {

    /** Where PostgreSQL's driver keeps the state that the server last reported, so that asking costs no round trip. */
    private static final @Nullable Method STATE = stateMethod();

    private final String savepoint = "lru_" + Integer.toHexString(System.identityHashCode(this));

    /** The connections that have been looked at, and whether each has the savepoint. */
    private final IdentityHashMap<Connection, Boolean> watched = new IdentityHashMap<>(2);

    private boolean rolledBack;

    SilentRollbacks() {}

    /** Says that the outcome of the thread's transaction will matter, to a cache with a protocol of its own. */
    public static void watchThread() {
        Transaction transaction = Caller.current().transaction();
        if (transaction != null) {
            transaction.expectValues();
        }
    }

    /** Whether the thread's transaction, which is about to commit, has lost its work or will. */
    public static boolean isPending() {
        return Caller.current().transaction() instanceof BoundTransaction bound
                ? bound.isDoomed()
                : new SilentRollbacks().check();
    }

    /** Call it before a value is computed. A rollback is noticed from then on. */
    void watch() {
        try {
            for (Connections.InUse held : Connections.heldByWriter()) {
                Connection connection = held.connection();
                if (!watched.containsKey(connection)) {
                    boolean needed = isOneOf(connection, "MySQL", "MariaDB") && !connection.getAutoCommit();
                    watched.put(connection, needed);
                    if (needed) {
                        execute(connection, "savepoint " + savepoint);
                    }
                }
            }
        } catch (SQLException | RuntimeException inDoubt) {
            rolledBack = true;
        }
    }

    /** Says that the application has gone back to a savepoint, which may have taken ours along. */
    void restart() {
        watched.clear();
    }

    /** Whether any of the thread's connections has lost its work, or will. It gives the savepoints up. */
    boolean check() {
        try {
            for (Connections.InUse held : Connections.heldByWriter()) {
                if (Boolean.TRUE.equals(watched.remove(held.connection()))) {
                    execute(held.connection(), "release savepoint " + savepoint);
                } else {
                    rolledBack |= isAbortedOnPostgres(held.connection());
                }
            }
        } catch (SQLException | ReflectiveOperationException | RuntimeException inDoubt) {
            rolledBack = true;
        }
        return rolledBack;
    }

    private static boolean isAbortedOnPostgres(Connection connection)
            throws SQLException, ReflectiveOperationException {
        Connection unwatched = connection;
        while (unwatched.isWrapperFor(WatchedJdbc.class)) {
            unwatched = unwatched.unwrap(WatchedJdbc.class).unwatched();
        }
        if (STATE != null && unwatched.isWrapperFor(STATE.getDeclaringClass())) {
            return String.valueOf(STATE.invoke(unwatched.unwrap(STATE.getDeclaringClass())))
                    .equals("FAILED");
        }
        if (isOneOf(connection, "PostgreSQL")) {
            execute(connection, "select 1");
        }
        return false;
    }

    private static boolean isOneOf(Connection connection, String... products) throws SQLException {
        return Arrays.asList(products).contains(connection.getMetaData().getDatabaseProductName());
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static @Nullable Method stateMethod() {
        try {
            return ClassUtils.forName("org.postgresql.core.BaseConnection", SilentRollbacks.class.getClassLoader())
                    .getMethod("getTransactionState");
        } catch (ReflectiveOperationException | LinkageError otherDriver) {
            return null;
        }
    }
}

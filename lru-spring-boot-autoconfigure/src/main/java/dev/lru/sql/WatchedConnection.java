package dev.lru.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.freshness.SourceReads;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.spring.WatchedJdbc;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Follows one connection's transaction, whether Spring manages it or not. Rules 10 and 11 hold because each write stays
 * open from before its statement until the commit or rollback.
 */
final class WatchedConnection extends JdbcProxy<Connection> implements WatchedJdbc {

    final AutoEvict autoEvict;

    private final boolean outlivesClose;
    private final AtomicReference<@Nullable OpenWrites> writes = new AtomicReference<>();
    private @Nullable Database database;

    /** When its transaction's first statement ran. */
    private long begunAt = Moments.NEVER;

    private boolean closed;
    private boolean begunByText;
    private boolean autoCommitInDoubt;
    private boolean readsUncommitted;

    /** Set once the application has a way to run SQL unseen. */
    private @Nullable SqlPlan escape;

    WatchedConnection(Connection target, AutoEvict autoEvict, boolean outlivesClose) {
        super(target, Connection.class);
        this.autoEvict = autoEvict;
        this.outlivesClose = outlivesClose;
    }

    @Override
    public Connection unwatched() {
        return target;
    }

    @Override
    @Nullable
    Object handle(Method method, @Nullable Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("close") || name.equals("abort")) {
            return close(method, arguments);
        }
        Object result = pass(method, arguments);
        switch (name) {
            case "createStatement", "prepareStatement", "prepareCall" -> {
                return watch((Statement) requireNonNull(result), method, arguments);
            }
            case "commit", "rollback" -> {
                if (arguments.length == 0) {
                    openEscape();
                    endTransaction(false);
                }
            }
            case "setAutoCommit" -> endIfCommitted();
            case "setTransactionIsolation" ->
                readsUncommitted = Objects.equals(arguments[0], Connection.TRANSACTION_READ_UNCOMMITTED);
            default -> {}
        }
        return result;
    }

    /** A data source that is a bean may lead to another, whose connection then sees the same statement. */
    private Statement watch(Statement statement, Method method, @Nullable Object[] arguments) {
        try {
            if (statement.isWrapperFor(WatchedJdbc.class)) {
                return statement;
            }
        } catch (SQLException | RuntimeException unsupported) {
            // Watching twice does no harm.
        }
        boolean prepared = method.getName().startsWith("prepare");
        int concurrency = prepared ? 2 : 1;
        if (arguments.length > concurrency && Objects.equals(arguments[concurrency], ResultSet.CONCUR_UPDATABLE)) {
            escape("(an updatable result set)");
        }
        return new WatchedStatement(
                        statement,
                        method.getReturnType().asSubclass(Statement.class),
                        this,
                        prepared ? (String) arguments[0] : null)
                .proxy;
    }

    private @Nullable Object close(Method method, @Nullable Object[] arguments) throws Throwable {
        openEscape();
        boolean inTransaction = writes.get() != null && isInTransaction();
        try {
            return pass(method, arguments);
        } finally {
            if (!outlivesClose || !inTransaction) {
                escape = null;
                closed = !outlivesClose;
                endTransaction(inTransaction);
            }
        }
    }

    /** Spring unwraps its own proxies only to look at them. */
    @Override
    void unwrapped(Class<?> type) {
        if (!type.getName().startsWith("org.springframework.")) {
            escape("(unwrap to " + type.getSimpleName() + ")");
        }
    }

    private void escape(String how) {
        SqlPlan anything = SqlPlan.ofAnything(how);
        escape = anything;
        autoEvict.findings.countIfPuzzling(anything);
        SourceReads reads = SourceReads.current();
        if (reads != null) {
            reads.add(TableLabels.ANY_TABLE);
        }
        if (isInTransaction()) {
            openEscape();
        }
    }

    /** A connection that listens for notifications is never closed, so this waits for a transaction or its end. */
    private void openEscape() {
        if (escape != null) {
            WriteSet written = new WriteSet();
            escape.addWrites(new Parameters(), written::add);
            open(written, escape.summary(), Moments.NEVER);
        }
    }

    // Statements

    /** Never fails: a statement that cannot be planned may do anything. */
    SqlPlan plan(String sql) {
        try {
            Database known = database != null ? database : autoEvict.databaseOf(target);
            database = known;
            OpenWrites own = writes.get();
            if (own != null && own.changesSchema()) {
                return autoEvict.plan(sql, known.unknown);
            }
            Catalogue current = known.current();
            SqlPlan plan = autoEvict.plan(sql, requireNonNullElse(current, known.unknown));
            if (!plan.mayReadCatalogue() || (current != null && !known.takeRecheck())) {
                return plan;
            }
            return autoEvict.plan(sql, known.read(target, isInTransaction(), Math.min(begunAt, Moments.now())));
        } catch (SQLException | RuntimeException failure) {
            return SqlPlan.ofAnything(
                    "(a failure to analyse: " + failure.getClass().getSimpleName() + ")");
        }
    }

    /** Call it before the statement is planned. Returns the age of the snapshot that the statement may read. */
    long beginStatement() {
        begunAt = Math.min(begunAt, Moments.now());
        return begunAt;
    }

    void open(WriteSet written, String summary, long plannedAt) {
        OpenWrites own = writes.get();
        if (own == null) {
            own = new OpenWrites(autoEvict);
            writes.set(own);
        }
        own.add(written, summary, plannedAt);
    }

    /** Whether a result may show rows that will be rolled back, and so proves nothing about the committed ones. */
    boolean mayReadUncommitted() {
        return readsUncommitted || database == null || database.showsUncommitted || writes.get() != null;
    }

    void endStatement(SqlPlan.Boundary boundary, boolean succeeded) {
        autoCommitInDoubt |= boundary == SqlPlan.Boundary.CHANGES_AUTO_COMMIT;
        begunByText |= boundary == SqlPlan.Boundary.BEGINS;
        if (boundary == SqlPlan.Boundary.SHOWS_UNCOMMITTED && database != null) {
            database.showsUncommitted = true;
        }
        if (boundary == SqlPlan.Boundary.ENDS && succeeded) {
            endTransaction(false);
        } else {
            endIfCommitted();
        }
    }

    // Transactions

    boolean isInTransaction() {
        try {
            return !closed && (begunByText || autoCommitInDoubt || !target.getAutoCommit());
        } catch (SQLException broken) {
            return true;
        }
    }

    /** Under JTA, some drivers report auto-commit although the statement is part of a transaction. */
    private void endIfCommitted() {
        if (begunAt != Moments.NEVER && !isInTransaction()) {
            endTransaction(true);
        }
    }

    private void endTransaction(boolean mayCommitLater) {
        begunAt = Moments.NEVER;
        begunByText = false;
        OpenWrites ended = writes.get() == null ? null : writes.getAndSet(null);
        if (ended != null) {
            ended.end(mayCommitLater);
        }
    }
}

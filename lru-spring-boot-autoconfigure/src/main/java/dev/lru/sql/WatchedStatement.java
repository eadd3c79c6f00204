package dev.lru.sql;

import dev.lru.freshness.SourceReads;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.spring.WatchedJdbc;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Gives a running load the labels of what a statement reads, and opens the labels of what it writes. */
final class WatchedStatement extends JdbcProxy<Statement> implements WatchedJdbc {

    /** What the statements of one execution do together. It takes bounded memory, however many they are. */
    private static final class Work {
        final long plannedAt = Moments.now();

        @Nullable
        WriteSet written;

        SqlPlan.Boundary boundary = SqlPlan.Boundary.NONE;
        String summary = "";
    }

    private final WatchedConnection connection;
    private final @Nullable String prepared;
    private final Parameters parameters = new Parameters();
    private @Nullable Work batch;
    private @Nullable QueryRead read;

    /** Labels to write again at the close, since a server may go on after its first result. */
    private @Nullable Work unfinished;

    WatchedStatement(
            Statement target,
            Class<? extends Statement> type,
            WatchedConnection connection,
            @Nullable String prepared) {
        super(target, type);
        this.connection = connection;
        this.prepared = prepared;
    }

    @Override
    public Connection unwatched() {
        return connection.target;
    }

    @Override
    @Nullable
    Object handle(Method method, @Nullable Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.startsWith("execute")) {
            return name.endsWith("Batch") ? executeBatch(method, arguments) : execute(method, arguments);
        }
        Object answer = pass(method, arguments);
        switch (name) {
            case "getConnection" -> answer = connection.proxy;
            case "getResultSet" -> answer = watched(answer);
            case "getMoreResults" -> endRead();
            case "addBatch" -> addToBatch(arguments);
            case "clearBatch" -> batch = null;
            case "close" -> finish();
            default -> {
                if (arguments.length > 1 && name.startsWith("set") && arguments[0] instanceof Integer number) {
                    parameters.set(name, number, arguments);
                }
            }
        }
        return answer;
    }

    @Override
    void unwrapped(Class<?> type) {
        connection.unwrapped(type);
    }

    private SqlPlan planOf(@Nullable Object[] arguments) {
        return connection.plan(String.valueOf(arguments.length > 0 ? arguments[0] : prepared));
    }

    private void addToBatch(@Nullable Object[] arguments) {
        Work work = batch != null ? batch : new Work();
        batch = work;
        long since = connection.beginStatement();
        SqlPlan plan = planOf(arguments);
        add(plan, work);
        if (plan.writes() && connection.isInTransaction()) {
            // MyBatis sends its batch only before the next query, which a hit would skip.
            WriteSet ahead = new WriteSet();
            plan.addWrites(parameters, ahead::add);
            connection.open(ahead, plan.summary(), work.plannedAt);
        }
        SourceReads reads = SourceReads.current();
        if (reads != null) {
            reads.readSince(since);
            plan.addReads(parameters, reads::add);
        }
    }

    private void add(SqlPlan plan, Work work) {
        if (plan.writes()) {
            work.written = work.written != null ? work.written : new WriteSet();
            plan.addWrites(parameters, work.written::add);
            work.summary = plan.summary();
            connection.autoEvict.findings.countIfPuzzling(plan);
        }
        if (plan.boundary() != SqlPlan.Boundary.NONE && work.boundary != SqlPlan.Boundary.CHANGES_AUTO_COMMIT) {
            work.boundary = plan.boundary();
        } else if (work.boundary == SqlPlan.Boundary.ENDS) {
            work.boundary = SqlPlan.Boundary.BEGINS;
        }
    }

    private @Nullable Object executeBatch(Method method, @Nullable Object[] arguments) throws Throwable {
        Work work = batch != null ? batch : new Work();
        long unused = connection.beginStatement();
        // After a failure, a driver may keep the batch.
        Object counts = run(work, method, arguments);
        batch = null;
        return counts;
    }

    private @Nullable Object execute(Method method, @Nullable Object[] arguments) throws Throwable {
        finish();
        Work work = new Work();
        long since = connection.beginStatement();
        SqlPlan plan = planOf(arguments);
        add(plan, work);
        SourceReads reads = plan.reads() ? SourceReads.current() : null;
        if (reads == null) {
            return run(work, method, arguments);
        }
        reads.readSince(since);
        if (!plan.writes()) {
            connection.autoEvict.findings.countIfPuzzling(plan);
        }
        if (connection.mayReadUncommitted() || !QueryRead.canLearnFrom(plan) || target.getMaxRows() != 0) {
            plan.addReads(parameters, reads::add);
        } else {
            read = new QueryRead(plan, parameters.copy(), reads);
        }
        return watched(run(work, method, arguments));
    }

    private @Nullable Object watched(@Nullable Object answer) {
        return read != null && answer instanceof ResultSet rows ? new WatchedResult(rows, proxy, read).proxy : answer;
    }

    private void endRead() {
        if (read != null) {
            read.run();
            read = null;
        }
    }

    private @Nullable Object run(Work work, Method method, @Nullable Object[] arguments) throws Throwable {
        boolean succeeded = false;
        try {
            if (work.written != null) {
                connection.open(work.written, work.summary, work.plannedAt);
            }
            Object answer = pass(method, arguments);
            succeeded = true;
            if (work.written != null
                    && (answer instanceof ResultSet || Boolean.TRUE.equals(answer))
                    && target.getFetchSize() != 0) {
                unfinished = work;
            }
            return answer;
        } finally {
            connection.endStatement(work.boundary, succeeded);
        }
    }

    private void finish() {
        endRead();
        Work work = unfinished;
        unfinished = null;
        if (work != null && work.written != null) {
            long unused = connection.beginStatement();
            connection.open(work.written, work.summary, work.plannedAt);
            connection.endStatement(SqlPlan.Boundary.NONE, true);
        }
    }
}

package dev.lru.sql;

import dev.lru.freshness.SourceReads;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notes which rows a query in a load returns, and gives the load its labels once no more is to be learnt. */
final class WatchedResult extends JdbcProxy<ResultSet> implements Runnable {

    private static final Set<String> JUMPS =
            Tokens.words("previous first last absolute relative afterLast beforeFirst");

    private final Statement statement;
    private final SqlPlan plan;
    private final Parameters parameters;
    private final @Nullable ReturnedKeys[] returned;
    private final Thread thread = Thread.currentThread();
    private @Nullable SourceReads reads;
    private boolean anyRow;

    WatchedResult(ResultSet target, Statement statement, SqlPlan plan, Parameters parameters, SourceReads reads) {
        super(target, ResultSet.class);
        this.statement = statement;
        this.plan = plan;
        this.parameters = parameters;
        this.reads = reads;
        returned = new ReturnedKeys[plan.rowReads().size()];
        Arrays.setAll(
                returned, i -> plan.rowReads().get(i).place() == RowRead.NOT_RETURNED ? null : new ReturnedKeys());
        reads.atEnd(this);
    }

    @Override
    @Nullable
    Object handle(Method method, @Nullable Object[] arguments) throws Throwable {
        Object answer = pass(method, arguments);
        String name = method.getName();
        if (name.equals("next")) {
            if (Boolean.TRUE.equals(answer)) {
                noteRow();
            } else {
                giveLabels(true);
            }
        } else if (name.equals("close") || JUMPS.contains(name)) {
            run();
        }
        return name.equals("getStatement") ? statement : answer;
    }

    @Override
    void unwrapped(Class<?> type) {
        run();
    }

    private void noteRow() {
        anyRow = true;
        for (int i = 0; reads != null && i < returned.length; i++) {
            ReturnedKeys keys = returned[i];
            try {
                returned[i] = keys != null && keys.add(plan.rowReads().get(i), target) ? keys : null;
            } catch (SQLException unreadable) {
                returned[i] = null;
            }
        }
    }

    /** Gives the labels of a result that was not read to its end. */
    @Override
    public void run() {
        giveLabels(false);
    }

    private void giveLabels(boolean complete) {
        SourceReads load = reads;
        if (load != null && Thread.currentThread() == thread) {
            reads = null;
            load.withdraw(this);
            plan.read().forEach(load::add);
            for (int i = 0; i < returned.length; i++) {
                plan.rowReads().get(i).addLabels(parameters, complete ? returned[i] : null, anyRow, load::add);
            }
        }
    }
}

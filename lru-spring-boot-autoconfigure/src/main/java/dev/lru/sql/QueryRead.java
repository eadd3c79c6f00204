package dev.lru.sql;

import dev.lru.freshness.SourceReads;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One query in a load. It notes which rows are returned, and gives the load its labels once no more is to be learnt. */
final class QueryRead implements Runnable {

    private final SqlPlan plan;
    private final Parameters parameters;
    private final @Nullable ReturnedKeys[] returned;
    private final Thread thread = Thread.currentThread();
    private @Nullable SourceReads reads;
    private boolean anyRow;

    QueryRead(SqlPlan plan, Parameters parameters, SourceReads reads) {
        this.plan = plan;
        this.parameters = parameters;
        this.reads = reads;
        returned = new ReturnedKeys[plan.rowReads().size()];
        Arrays.setAll(
                returned, i -> plan.rowReads().get(i).place() == RowRead.NOT_RETURNED ? null : new ReturnedKeys());
        reads.atEnd(this);
    }

    static boolean canLearnFrom(SqlPlan plan) {
        for (RowRead rows : plan.rowReads()) {
            if (rows.proof() != RowRead.Proof.NOTHING) {
                return true;
            }
        }
        return false;
    }

    void noteRow(ResultSet row) {
        anyRow = true;
        for (int i = 0; reads != null && i < returned.length; i++) {
            ReturnedKeys keys = returned[i];
            try {
                returned[i] = keys != null && keys.add(plan.rowReads().get(i), row) ? keys : null;
            } catch (SQLException unreadable) {
                returned[i] = null;
            }
        }
    }

    void noteEnd() {
        giveLabels(true);
    }

    /** Gives the labels of a result that was not read to its end. */
    @Override
    public void run() {
        giveLabels(false);
    }

    private void giveLabels(boolean complete) {
        SourceReads load = reads;
        if (Thread.currentThread() != thread) {
            // The load's own thread gives the labels, when its method ends.
            Arrays.fill(returned, null);
        } else if (load != null) {
            reads = null;
            load.withdraw(this);
            plan.read().forEach(load::add);
            for (int i = 0; i < returned.length; i++) {
                plan.rowReads().get(i).addLabels(parameters, complete ? returned[i] : null, anyRow, load::add);
            }
        }
    }
}

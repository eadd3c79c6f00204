package dev.lru.sql;

import dev.lru.core.inspect.Inspection;
import dev.lru.freshness.SourceWrites;
import dev.lru.freshness.ledger.Moments;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What one connection has written, and not yet committed or rolled back. */
final class OpenWrites {

    private final AutoEvict autoEvict;
    private final List<SourceWrites> managers;
    private final WriteSet written = new WriteSet();

    /** When the earliest of its statements was planned. */
    private long plannedAt = Moments.NEVER;

    OpenWrites(AutoEvict autoEvict) {
        this.autoEvict = autoEvict;
        managers = autoEvict.managers();
    }

    /** Call it before the statement runs. */
    void add(WriteSet statement, String summary, long statementPlannedAt) {
        plannedAt = Math.min(plannedAt, statementPlannedAt);
        List<Long> added = new ArrayList<>();
        for (long label : statement.labels()) {
            long wider = written.add(label);
            if (wider != 0) {
                added.add(wider);
            }
        }
        Inspection.beforeListeners(() -> {
            int evicted = 0;
            for (SourceWrites manager : managers) {
                for (long label : added) {
                    evicted += manager.open(label);
                }
            }
            autoEvict.findings.countWrite(summary, evicted);
        });
    }

    boolean changesSchema() {
        return written.labels().contains(TableLabels.SCHEMA);
    }

    /** @param mayCommitLater whether the thread's transaction may yet decide them, as under JTA */
    void end(boolean mayCommitLater) {
        Set<Long> labels = new LinkedHashSet<>(written.labels());
        if (changesSchema()) {
            autoEvict.noteSchemaChange();
        } else if (autoEvict.hasSchemaChangedSince(plannedAt)) {
            // The statements may have met a trigger or a cascade that their plans knew nothing of.
            labels.add(TableLabels.EVERY_TABLE);
        }
        Inspection.beforeListeners(() -> {
            try {
                for (SourceWrites manager : autoEvict.managersToTell()) {
                    labels.forEach(mayCommitLater ? manager::evictWithTransaction : manager::evict);
                }
            } finally {
                managers.forEach(manager -> written.labels().forEach(manager::close));
            }
        });
    }
}

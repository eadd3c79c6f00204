package dev.lru.freshness;

import dev.lru.core.load.Body;
import dev.lru.freshness.ledger.Moments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rule 18: what one call's method reads from the database. It exists while the method runs, on that thread alone, and
 * only if the call or one around it loads for a cache with {@code auto-evict}.
 */
public final class SourceReads {

    private final Call call;
    private final boolean wanted;
    private final @Nullable SourceReads outer;
    private final Reads labels = new Reads();
    private final Set<Runnable> unfinished = new LinkedHashSet<>();
    private long since = Moments.NEVER;

    private SourceReads(Call call, boolean wanted, @Nullable SourceReads outer) {
        this.call = call;
        this.wanted = wanted;
        this.outer = outer;
    }

    /** Null if no cache cares what this thread reads now. */
    public static @Nullable SourceReads current() {
        Call running = Caller.isPlainReader() ? null : Caller.current().call();
        return running == null ? null : running.sourceReads;
    }

    /** Runs the call's method, which is about to become the thread's innermost. */
    static @Nullable Object around(Call call, Consumer<SourceReads> atEachLoad, Body method) throws Throwable {
        SourceReads outer = current();
        boolean wanted = call.loadsForAutoEvict();
        if (!wanted && outer == null) {
            return Caller.current().within(call, method);
        }
        SourceReads reads = new SourceReads(call, wanted, outer);
        call.sourceReads = reads;
        try {
            atEachLoad.accept(reads);
            return Caller.current().within(call, method);
        } finally {
            call.sourceReads = null;
            reads.end();
        }
    }

    public void add(long label) {
        labels.add(label);
    }

    public void add(long[] more) {
        labels.add(more);
    }

    /** Sorted. The array must not be changed. */
    public long[] labels() {
        return labels.labels();
    }

    /** Says that the method reads a snapshot, which may be as old as that moment. */
    public void readSince(long moment) {
        since = Math.min(since, moment);
    }

    /** Runs the action when the method ends, unless it is withdrawn. The latest runs first. */
    public void atEnd(Runnable addsLabels) {
        unfinished.add(addsLabels);
    }

    public void withdraw(Runnable addsLabels) {
        unfinished.remove(addsLabels);
    }

    private void end() {
        if (!unfinished.isEmpty()) {
            List<Runnable> actions = new ArrayList<>(unfinished);
            Collections.reverse(actions);
            actions.forEach(Runnable::run);
        }
        if (wanted && labels().length > 0) {
            // From here on they pass outward as the labels of any cached value do.
            call.reads().add(labels());
            call.since = Math.min(call.since, since);
        }
        if (outer != null) {
            outer.labels.add(labels());
            outer.readSince(since);
        }
    }
}

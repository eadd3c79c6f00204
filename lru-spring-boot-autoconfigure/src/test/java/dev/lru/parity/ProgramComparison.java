package dev.lru.parity;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one program on stock Spring and on a candidate, a step at a time, and compares them after each step. When an
 * allowance ends, stock Spring is given the candidate's entries, so that the next step must again agree exactly.
 */
final class ProgramComparison {

    /** The first difference that no rule allows. The kind is the same for all programs that show one fault. */
    record Difference(String kind, String detail) {}

    private static final List<String> VERSION_CACHES = List.of(ProgramMethods.ROWS, ProgramMethods.DERIVED);

    private final ProgramHost stock;
    private final ProgramHost candidate;
    private final List<ProgramThread> stockThreads;
    private final List<ProgramThread> candidateThreads;
    private final ProgramState state = new ProgramState();
    private final List<KeyAllowances> allowances = IntStream.range(0, ProgramStep.KEYS)
            .mapToObj(key -> new KeyAllowances(key, state))
            .toList();
    private final List<Supplier<String>> trace = new ArrayList<>();

    private Difference difference;
    private int reads;
    private int exactReads;

    private ProgramComparison(ProgramHost stock, ProgramHost candidate) {
        this.stock = stock;
        this.candidate = candidate;
        stockThreads = threadsOn(stock);
        candidateThreads = threadsOn(candidate);
    }

    static ProgramComparison of(List<ProgramStep> program, ProgramHost stock, ProgramHost candidate) {
        ProgramComparison comparison = new ProgramComparison(stock, candidate);
        try {
            comparison.run(program);
        } finally {
            comparison.stockThreads.forEach(ProgramThread::close);
            comparison.candidateThreads.forEach(ProgramThread::close);
        }
        return comparison;
    }

    private static List<ProgramThread> threadsOn(ProgramHost host) {
        host.reset();
        return Stream.generate(() -> new ProgramThread(host))
                .limit(ProgramStep.THREADS)
                .toList();
    }

    Optional<Difference> difference() {
        return Optional.ofNullable(difference);
    }

    /** The steps that ran, up to the difference, with what each gave. */
    String trace() {
        return trace.stream().map(Supplier::get).collect(Collectors.joining("\n"));
    }

    int reads() {
        return reads;
    }

    /** How many turns of reads had no allowance. */
    int exactReads() {
        return exactReads;
    }

    private void run(List<ProgramStep> program) {
        for (ProgramStep step : program) {
            tryStep(ProgramStep.of(step.thread(), ProgramStep.Action.RESUME));
            tryStep(step);
        }
        boolean progressed = true;
        while (progressed) {
            progressed = false;
            for (int thread = 0; thread < ProgramStep.THREADS; thread++) {
                progressed |= tryStep(ProgramStep.of(thread, ProgramStep.Action.RESUME));
                progressed |= tryStep(ProgramStep.of(thread, ProgramStep.Action.COMMIT));
            }
        }
        same(
                "Rule 12: connections left in use",
                stock.pool().inUse(),
                candidate.pool().inUse());
    }

    private boolean tryStep(ProgramStep step) {
        if (!state.canRun(step)) {
            return false;
        }
        boolean heldAConnection = candidateThreads.get(step.thread()).holdsAConnection();
        ProgramThread.Turn expected = stockThreads.get(step.thread()).take(step);
        ProgramThread.Turn actual;
        try {
            actual = candidateThreads.get(step.thread()).take(step);
        } catch (AssertionError hang) {
            throw new AssertionError("Rule 14: the candidate hangs at " + step + ", after\n" + trace(), hang);
        }
        if (difference == null) {
            trace.add(() -> "    %-62s stock: %-24s candidate: %s".formatted(step, expected, actual));
        }
        same("Rule 12: connections taken", expected.connections(), actual.connections());
        if (step.action() == ProgramStep.Action.RESUME) {
            compareCall(state.call(step.thread()), expected, actual, heldAConnection);
        } else if (step.action().family == ProgramStep.Family.SCOPE) {
            same("Rule 12: result of a transaction", expected.result(), actual.result());
            noteScope(step);
        } else if (step.action().family == ProgramStep.Family.PLAIN) {
            same("Rule 13: result from a plain store", expected.result(), actual.result());
            same("Rule 13: loads of a plain store", expected.loads(), actual.loads());
        } else {
            compareCall(state.open(step), expected, actual, heldAConnection);
        }
        compareEntries();
        return true;
    }

    private void noteScope(ProgramStep step) {
        boolean commits = step.action() == ProgramStep.Action.COMMIT;
        if (!commits && step.action() != ProgramStep.Action.ROLLBACK) {
            state.begin(step);
            return;
        }
        ProgramState.Unit scope = state.scope(step.thread());
        if (!commits) {
            allowances.forEach(ofKey -> ofKey.rolledBack(scope));
        }
        if (!scope.hasSavepoint()) {
            allowances.forEach(ofKey -> ofKey.ended(scope));
        }
        state.end(step.thread(), commits);
    }

    private void compareCall(
            ProgramState.OpenCall call,
            ProgramThread.Turn expected,
            ProgramThread.Turn actual,
            boolean heldAConnection) {
        ProgramStep step = call.step;
        KeyAllowances ofKey = allowances.get(step.key());
        if (ofKey.mustHit(step) && expected.loads() == 0) {
            same("Rule 11: loads of what the transaction has loaded", 0, actual.loads());
        }
        if (actual.waited() && heldAConnection) {
            checkWait(call);
        }
        boolean loaded = expected.loads() + actual.loads() > 0;
        step.keys().forEach(key -> allowances.get(key).turn(call, actual, loaded));
        if (!expected.stopped() && !actual.stopped()) {
            state.close(call);
        }
        if (step.writes()) {
            same("Rule 12: result of a write", expected.result(), actual.result());
            return;
        }
        reads++;
        checkRightness(call, actual);
        if (ofKey.forCall(step) == null) {
            exactReads++;
            same("Rule 12: loads", expected.loads(), actual.loads());
            same("Rule 12: result of a read", expected.result(), actual.result());
        }
    }

    private void checkWait(ProgramState.OpenCall waiter) {
        List<ProgramThread> loaders = state.callsOn(waiter.step.key()).stream()
                .filter(call -> call != waiter)
                .map(call -> candidateThreads.get(call.step.thread()))
                .toList();
        if (!loaders.isEmpty() && loaders.stream().noneMatch(ProgramThread::canQueryWithoutThePool)) {
            report("Rule 12: a holder of a connection waited for a loader that needs one", "");
        }
    }

    private void checkRightness(ProgramState.OpenCall call, ProgramThread.Turn actual) {
        ProgramStep step = call.step;
        Object result = actual.result();
        boolean right;
        if (step.action() == ProgramStep.Action.PUT_DERIVED) {
            right = actual.stopped() || Objects.equals(result, step.value());
        } else if (result instanceof String text) {
            right = actual.stopped()
                    || (step.twist() == ProgramStep.Twist.THROWS && text.startsWith(ProgramThread.THROWS));
        } else {
            right = result == null ? step.action() == ProgramStep.Action.GET : call.rightVersions.contains(result);
        }
        if (!right) {
            String kind = step.action().derives() ? "Rule 15: wrong derived result" : "Rules 10 and 11: wrong result";
            report(kind, result + " is none of " + call.rightVersions);
        }
    }

    private void compareEntries() {
        for (int thread = 0; thread < ProgramStep.THREADS; thread++) {
            sameEntry("Rule 15: entry of a put whose method read another", ProgramMethods.CARTS, thread);
        }
        for (int key = 0; key < ProgramStep.KEYS; key++) {
            sameEntry("Rule 13: entry of a plain store", ProgramMethods.PLAIN, key);
            for (String cache : VERSION_CACHES) {
                Integer version = candidate.entry(cache, key);
                if (version != null && !state.rightVersions(key).contains(version)) {
                    String kind = cache.equals(ProgramMethods.ROWS)
                            ? "Rules 10 and 11: wrong entry"
                            : "Rule 15: wrong derived entry";
                    report(kind, "key " + key + " has " + version + ", which is none of " + state.rightVersions(key));
                }
                if (allowances.get(key).forEntry(cache) == null) {
                    sameEntry("Rule 12: entry kept in " + cache, cache, key);
                }
            }
            if (allowances.get(key).settle()) {
                for (String cache : VERSION_CACHES) {
                    stock.copyEntry(candidate, cache, key);
                }
            }
        }
    }

    private void sameEntry(String kind, String cache, int key) {
        same(kind, stock.entry(cache, key), candidate.entry(cache, key));
    }

    private void same(String kind, Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            report(kind, "stock " + expected + ", candidate " + actual);
        }
    }

    private void report(String kind, String detail) {
        if (difference == null) {
            difference = new Difference(kind, detail);
        }
    }
}

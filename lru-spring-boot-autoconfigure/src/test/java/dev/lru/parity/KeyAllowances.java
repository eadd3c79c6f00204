package dev.lru.parity;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Where the rules let one row's entries differ from those of stock Spring. An allowance lasts only until nothing that
 * used the row is open. A value must be right even under an allowance.
 */
final class KeyAllowances {

    enum Allowance {
        RULE_10_A_WRITE_OVERLAPS_A_CALL,
        RULE_10_A_LOAD_BEGINS_WITH_ITS_TRANSACTION,
        RULE_10_A_MISS_AND_ITS_PUT_ARE_A_LOAD,
        RULE_11_ANOTHER_TRANSACTION_IS_OPEN,
        RULE_11_A_ROLLBACK_DROPS_VALUES,
        RULE_11_AN_EVICT_APPLIES_WHATEVER_THE_OUTCOME,
        RULE_12_LOADS_RACE,
        RULE_15_A_SOURCE_WAS_WRITTEN
    }

    private final int key;
    private final ProgramState state;

    /** The open scopes that loaded or wrote the key. */
    private final Set<ProgramState.Unit> users = new HashSet<>();

    private final Set<ProgramState.Unit> writers = new HashSet<>();

    /** The open scopes whose last write of the key was no put. */
    private final Set<ProgramState.Unit> evicters = new HashSet<>();

    /** The open scopes that began before another's write of the key. */
    private final Set<ProgramState.Unit> overtaken = new HashSet<>();

    /** For each thread with a direct miss that no put has followed: whether a write may have come since. */
    private final Map<Integer, Boolean> misses = new HashMap<>();

    private Allowance forRow;
    private Allowance forDerived;
    private Allowance atScopeEnd;
    private ProgramState.Unit mustReuse;

    KeyAllowances(int key, ProgramState state) {
        this.key = key;
        this.state = state;
    }

    /** Notes one turn of an open call, in which the candidate gave this answer and either stack may have loaded. */
    void turn(ProgramState.OpenCall call, ProgramThread.Turn candidate, boolean loaded) {
        ProgramStep step = call.step;
        noteOverlaps(call);
        if (step.action().derives() && forDerived != null) {
            // Only one stack may have made the inner call.
            allow(forDerived);
        }
        if (loaded || step.writes()) {
            use(call);
        }
        if (step.writes()) {
            write(call);
        } else if (loaded && evicters.contains(call.unit)) {
            atScopeEnd = Allowance.RULE_11_AN_EVICT_APPLIES_WHATEVER_THE_OUTCOME;
        }
        noteDirectCall(call, candidate);
        if (isPlainLoad(step)
                && step.twist() == ProgramStep.Twist.NONE
                && step.stop() == ProgramStep.Stop.NEVER
                && candidate.loads() > 0
                && call.unit.isTransaction()
                && !isBeingWrittenByOthers(call.unit)) {
            mustReuse = call.unit;
        }
    }

    /** Rule 11: a transaction sees what it loaded, even if others never will, until the key is written. */
    boolean mustHit(ProgramStep step) {
        return isPlainLoad(step)
                && step.twist() != ProgramStep.Twist.CONDITION_FALSE
                && mustReuse != null
                && mustReuse == state.scope(step.thread());
    }

    private static boolean isPlainLoad(ProgramStep step) {
        return step.action() == ProgramStep.Action.LOAD || step.action() == ProgramStep.Action.LOAD_SYNC;
    }

    private boolean isBeingWrittenByOthers(ProgramState.Unit unit) {
        return writers.stream().anyMatch(writer -> writer != unit)
                || state.callsOn(key).stream().anyMatch(call -> call.step.writes());
    }

    private void noteOverlaps(ProgramState.OpenCall call) {
        for (ProgramState.OpenCall other : state.callsOn(key)) {
            if (other != call) {
                boolean writes = call.step.writes() || other.step.writes();
                allow(writes ? Allowance.RULE_10_A_WRITE_OVERLAPS_A_CALL : Allowance.RULE_12_LOADS_RACE);
            }
        }
        if (users.stream().anyMatch(user -> user != call.unit)) {
            allow(Allowance.RULE_11_ANOTHER_TRANSACTION_IS_OPEN);
        }
    }

    private void use(ProgramState.OpenCall call) {
        if (call.unit.isScope()) {
            users.add(call.unit);
        }
        if (overtaken.contains(call.unit)
                && (!call.step.writes() || call.step.action().puts())) {
            allow(Allowance.RULE_10_A_LOAD_BEGINS_WITH_ITS_TRANSACTION);
        }
    }

    private void write(ProgramState.OpenCall call) {
        overtakeAllBut(call.unit);
        if (!call.unit.isScope()) {
            return;
        }
        writers.add(call.unit);
        if (call.step.twist() == ProgramStep.Twist.THROWS) {
            allow(Allowance.RULE_11_AN_EVICT_APPLIES_WHATEVER_THE_OUTCOME);
        } else if (call.step.action().puts()) {
            evicters.remove(call.unit);
        } else {
            evicters.add(call.unit);
        }
    }

    private void noteDirectCall(ProgramState.OpenCall call, ProgramThread.Turn candidate) {
        ProgramStep.Action action = call.step.action();
        int thread = call.step.thread();
        boolean fills =
                action == ProgramStep.Action.GET_THEN_PUT && (candidate.loads() > 0 || misses.containsKey(thread));
        if (fills || (action == ProgramStep.Action.GET && candidate.result() == null)) {
            // A miss in a scope is as old as the scope, and its put may come after a rollback.
            misses.merge(thread, call.unit.isScope() && !fills, Boolean::logicalOr);
        }
        if (fills || action == ProgramStep.Action.DIRECT_PUT) {
            if (misses.getOrDefault(thread, false)) {
                allow(Allowance.RULE_10_A_MISS_AND_ITS_PUT_ARE_A_LOAD);
            }
            if (candidate.result() instanceof Integer) {
                // The cache cannot always tell a fill from a write, so a fill may count as a write.
                misses.remove(thread);
                overtakeAllBut(call.unit);
                if (call.unit.isScope()) {
                    writers.add(call.unit);
                }
            }
        }
    }

    private void overtakeAllBut(ProgramState.Unit writer) {
        state.scopes().stream().filter(scope -> scope != writer).forEach(overtaken::add);
        misses.replaceAll((thread, written) -> true);
        mustReuse = null;
        if (forDerived == null) {
            forDerived = Allowance.RULE_15_A_SOURCE_WAS_WRITTEN;
        }
    }

    void rolledBack(ProgramState.Unit transaction) {
        if (users.contains(transaction)) {
            allow(Allowance.RULE_11_A_ROLLBACK_DROPS_VALUES);
            mustReuse = null;
        }
    }

    void ended(ProgramState.Unit scope) {
        if (users.remove(scope) && atScopeEnd != null) {
            allow(atScopeEnd);
        }
        if (writers.remove(scope)) {
            overtakeAllBut(scope);
        }
    }

    private void allow(Allowance allowance) {
        forRow = allowance;
        forDerived = allowance;
    }

    /** Why a call's result and loads may differ from those on stock Spring, or null. */
    Allowance forCall(ProgramStep step) {
        return step.action().derives() ? forDerived : forRow;
    }

    /** Why the entry that an outside thread finds may differ from that on stock Spring, or null. */
    Allowance forEntry(String cache) {
        if (!users.isEmpty()) {
            return Allowance.RULE_11_ANOTHER_TRANSACTION_IS_OPEN;
        }
        if (state.callsOn(key).stream().anyMatch(call -> call.step.writes())) {
            return Allowance.RULE_10_A_WRITE_OVERLAPS_A_CALL;
        }
        return cache.equals(ProgramMethods.DERIVED) ? forDerived : forRow;
    }

    /** Ends the allowances if nothing that used the row is open, and says whether there were any. */
    boolean settle() {
        if (forDerived == null || !users.isEmpty() || !state.callsOn(key).isEmpty()) {
            return false;
        }
        forRow = null;
        forDerived = null;
        atScopeEnd = null;
        return true;
    }
}

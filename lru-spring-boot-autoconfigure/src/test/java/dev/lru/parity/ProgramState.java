package dev.lru.parity;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a running program has open and what its database holds, worked out from its steps alone. */
final class ProgramState {

    /** A transaction or a scope without one, or else one call outside any scope. */
    static final class Unit {

        final ProgramStep.Action begunBy;

        /** The versions that the unit has written and not committed, once for itself and once for each savepoint. */
        private final Deque<Map<Integer, Integer>> uncommitted = new ArrayDeque<>(List.of(new HashMap<>()));

        private final Set<Integer> lockedRows = new HashSet<>();

        /** By key, what the unit's stopped loads may have returned. */
        private final Map<Integer, Set<Integer>> lateLoads = new HashMap<>();

        private Unit(ProgramStep.Action begunBy) {
            this.begunBy = begunBy;
        }

        boolean isScope() {
            return begunBy.family == ProgramStep.Family.SCOPE;
        }

        boolean isTransaction() {
            return isScope() && begunBy != ProgramStep.Action.BEGIN_NOT_SUPPORTED;
        }

        boolean hasSavepoint() {
            return uncommitted.size() > 1;
        }
    }

    /** A read or write that has begun and not ended. */
    static final class OpenCall {

        final ProgramStep step;
        final Unit unit;

        /** Each version that was right at some moment of the call. */
        final Set<Integer> rightVersions = new TreeSet<>();

        private Integer replacedVersion;

        private OpenCall(ProgramStep step, Unit unit) {
            this.step = step;
            this.unit = unit;
        }
    }

    private final List<Deque<Unit>> scopes = Stream.<Deque<Unit>>generate(ArrayDeque::new)
            .limit(ProgramStep.THREADS)
            .toList();
    private final Map<Integer, OpenCall> calls = new TreeMap<>();
    private final int[] committed = new int[ProgramStep.KEYS];
    private final Map<Integer, Integer> lateVersions = new HashMap<>();

    /** The thread's innermost scope, or null. */
    Unit scope(int thread) {
        return scopes.get(thread).peek();
    }

    List<Unit> scopes() {
        return scopes.stream().flatMap(Deque::stream).toList();
    }

    /** The thread's open call, or null. */
    OpenCall call(int thread) {
        return calls.get(thread);
    }

    List<OpenCall> callsOn(int key) {
        return calls.values().stream()
                .filter(call -> call.step.keys().contains(key))
                .toList();
    }

    /** False if the step makes no sense now, or if on stock Spring it could block on the pool or on a row. */
    boolean canRun(ProgramStep step) {
        Unit scope = scope(step.thread());
        boolean poolHasRoom = scopes().size() < ProgramHost.CONNECTIONS;
        boolean canQuery = scope != null || poolHasRoom;
        if (calls.containsKey(step.thread())) {
            return step.action() == ProgramStep.Action.RESUME && canQuery;
        }
        boolean canStart = canQuery || step.stop() == ProgramStep.Stop.BEFORE;
        return switch (step.action().family) {
            case PLAIN -> true;
            case WRITE ->
                canStart
                        && (scope == null || scope.begunBy != ProgramStep.Action.BEGIN_READ_ONLY)
                        && Stream.concat(
                                        scopes().stream(),
                                        calls.values().stream().map(call -> call.unit))
                                .noneMatch(unit -> unit != scope && unit.lockedRows.contains(step.key()));
            case READ ->
                canStart
                        && (step.action() != ProgramStep.Action.PUT_DERIVED || scope == null)
                        // A synchronized load may wait without a limit for the stopped call.
                        && (!step.action().locks() || callsOn(step.key()).isEmpty());
            case SCOPE ->
                switch (step.action()) {
                    case RESUME -> false;
                    case COMMIT, ROLLBACK -> scope != null;
                    case BEGIN_NESTED -> scope != null && scope.begunBy == ProgramStep.Action.BEGIN;
                    default -> poolHasRoom;
                };
        };
    }

    void begin(ProgramStep step) {
        if (step.action() == ProgramStep.Action.BEGIN_NESTED) {
            Deque<Map<Integer, Integer>> versions = scope(step.thread()).uncommitted;
            versions.push(new HashMap<>(versions.peek()));
        } else {
            scopes.get(step.thread()).push(new Unit(step.action()));
        }
    }

    void end(int thread, boolean commits) {
        Deque<Map<Integer, Integer>> versions = scope(thread).uncommitted;
        Map<Integer, Integer> written = commits ? versions.peek() : Map.of();
        versions.pop();
        if (versions.isEmpty()) {
            scopes.get(thread).pop();
            written.forEach((key, version) -> committed[key] = version);
        } else {
            versions.peek().putAll(written);
        }
        noteRightVersions();
    }

    OpenCall open(ProgramStep step) {
        OpenCall call =
                new OpenCall(step, Objects.requireNonNullElseGet(scope(step.thread()), () -> new Unit(step.action())));
        calls.put(step.thread(), call);
        if (step.writes()) {
            call.unit.lockedRows.add(step.key());
            if (step.stop() != ProgramStep.Stop.BEFORE) {
                update(call);
            }
        }
        noteRightVersions();
        return call;
    }

    void close(OpenCall call) {
        ProgramStep step = call.step;
        if (step.writes() && step.stop() == ProgramStep.Stop.BEFORE) {
            update(call);
        }
        if (step.action().puts() && call.replacedVersion != null && committed[step.key()] != step.value()) {
            // Rule 12: outside transactions an overtaken put may stay, as it does on stock Spring.
            lateVersions.put(step.value(), step.key());
        }
        noteRightVersions();
        if (!step.writes() && step.stop() == ProgramStep.Stop.AFTER && call.unit.isTransaction()) {
            call.unit.lateLoads.put(step.key(), call.rightVersions);
        }
        calls.remove(step.thread());
    }

    private void update(OpenCall call) {
        int key = call.step.key();
        if (!call.unit.isTransaction()) {
            call.unit.lockedRows.remove(key);
        }
        if (call.step.twist() == ProgramStep.Twist.THROWS) {
            return;
        }
        if (call.unit.isTransaction()) {
            call.unit.uncommitted.peek().put(key, call.step.value());
        } else {
            call.replacedVersion = committed[key];
            committed[key] = call.step.value();
        }
    }

    private void noteRightVersions() {
        for (OpenCall call : calls.values()) {
            // Rule 11: a transaction sees its own writes, and may see its own load although a write overtook the load.
            int key = call.step.key();
            Integer own = call.unit.uncommitted.peek().get(key);
            if (own == null) {
                call.rightVersions.addAll(rightVersions(key));
                call.rightVersions.addAll(call.unit.lateLoads.getOrDefault(key, Set.of()));
            } else {
                call.rightVersions.add(own);
            }
        }
    }

    /** Rules 10, 11 and 15: the committed version is right, and so is the one before a write that has not returned. */
    Set<Integer> rightVersions(int key) {
        Set<Integer> right = new TreeSet<>(Set.of(committed[key]));
        for (OpenCall call : calls.values()) {
            if (call.step.key() == key && call.replacedVersion != null) {
                right.add(call.replacedVersion);
            }
        }
        lateVersions.forEach((version, ofKey) -> {
            if (ofKey == key) {
                right.add(version);
            }
        });
        return right;
    }
}

package dev.lru.parity;

import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.cache.Cache;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Propagation;

/** One pooled thread of a generated program, on one stack. It runs only during its turn. */
final class ProgramThread implements AutoCloseable {

    static final String STOPPED = "stopped";
    static final String THROWS = "throws ";

    /**
     * What happened in one turn.
     *
     * @param loads how many bodies of reads began
     * @param connections how many were taken other than by the program's own statements
     * @param waited whether a call waited for another thread's load
     */
    record Turn(Object result, int loads, int connections, boolean waited) {

        boolean stopped() {
            return STOPPED.equals(result);
        }

        @Override
        public String toString() {
            return result
                    + (loads > 0 ? ", loads " + loads : "")
                    + (connections > 0 ? ", connections " + connections : "")
                    + (waited ? ", waited" : "");
        }
    }

    private final ProgramHost host;
    private final ProgramMethods methods;
    private final PlatformTransactionManager manager;
    private final JdbcTemplate sql;
    private final Cache rows;
    private final Cache plain;
    private final ExecutorService executor = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });
    private final Semaphore resumed = new Semaphore(0);
    private final Deque<TransactionStatus> scopes = new ArrayDeque<>();
    private final Set<TransactionStatus> connected = new HashSet<>();

    private CompletableFuture<Object> turnResult;
    private Turn last;
    private int loads;
    private int takenByStatements;
    private boolean waited;

    ProgramThread(ProgramHost host) {
        this.host = host;
        methods = host.app().bean(ProgramMethods.class);
        manager = host.app().bean(PlatformTransactionManager.class);
        sql = host.app().sql();
        rows = host.app().cache(ProgramMethods.ROWS);
        plain = host.app().cache(ProgramMethods.PLAIN);
    }

    /** Returns once the step has ended or stopped. */
    Turn take(ProgramStep step) {
        if (step.action() == ProgramStep.Action.RESUME && !last.stopped()) {
            // The call was a hit on this stack, and stopped only on the other.
            return new Turn(last.result(), 0, 0, false);
        }
        loads = 0;
        takenByStatements = 0;
        waited = false;
        turnResult = new CompletableFuture<>();
        int takenBefore = host.pool().taken();
        if (step.action() == ProgramStep.Action.RESUME) {
            resumed.release();
        } else {
            executor.execute(() -> {
                Object result = attempt(step);
                turnResult.complete(result);
            });
        }
        Object result = Background.resultOf(turnResult);
        last = new Turn(result, loads, host.pool().taken() - takenBefore - takenByStatements, waited);
        return last;
    }

    boolean holdsAConnection() {
        return !connected.isEmpty();
    }

    boolean canQueryWithoutThePool() {
        return connected.contains(physicalScope());
    }

    private Object attempt(ProgramStep step) {
        try {
            return perform(step);
        } catch (RuntimeException failure) {
            return THROWS + failure.getClass().getSimpleName();
        }
    }

    private Object perform(ProgramStep step) {
        int key = step.key();
        Supplier<Integer> query = stopping(step, () -> query(step));
        Supplier<Integer> update = stopping(step, () -> update(step));
        Supplier<Integer> derive = stopping(step, () -> loadForAnother(step));
        Propagation own = scopes.isEmpty() ? Propagation.REQUIRED : Propagation.REQUIRES_NEW;
        return switch (step.action()) {
            case BEGIN -> begin(own, false);
            case BEGIN_READ_ONLY -> begin(own, true);
            case BEGIN_NESTED -> begin(Propagation.NESTED, false);
            case BEGIN_NOT_SUPPORTED -> begin(Propagation.NOT_SUPPORTED, false);
            case COMMIT -> end(manager::commit);
            case ROLLBACK -> end(manager::rollback);
            case RESUME -> throw new AssertionError("A resume starts no call");
            case LOAD -> load(step, query);
            case LOAD_SYNC -> methods.loadSync(key, isWanted(step), counted(query));
            case LOAD_DERIVED -> methods.loadDerived(key, counted(derive));
            case LOAD_DERIVED_SYNC -> methods.loadDerivedSync(key, counted(derive));
            case PUT_DERIVED ->
                methods.putDerived(step.thread(), () -> {
                    derive.get();
                    return step.value();
                });
            case GET -> rows.get(key, Integer.class);
            case GET_WITH_LOADER -> rows.get(key, counted(query)::get);
            case GET_THEN_PUT ->
                Objects.requireNonNullElseGet(rows.get(key, Integer.class), () -> put(key, counted(query)));
            case PUT -> methods.put(key, update);
            case EVICT -> methods.evict(key, update);
            case EVICT_EARLY -> methods.evictEarly(key, update);
            case CLEAR -> methods.clear(update);
            case CLEAR_EARLY -> methods.clearEarly(update);
            case DIRECT_PUT -> put(key, update);
            case DIRECT_EVICT -> done(update::get, () -> rows.evict(key));
            case DIRECT_CLEAR -> done(update::get, rows::clear);
            case PLAIN_GET -> plain.get(key, Integer.class);
            case PLAIN_GET_WITH_LOADER -> plain.get(key, counted(step::value)::get);
            case PLAIN_PUT -> done(() -> plain.put(key, step.value()));
            case PLAIN_PUT_IF_ABSENT ->
                Optional.ofNullable(plain.putIfAbsent(key, step.value()))
                        .map(Cache.ValueWrapper::get)
                        .orElse(null);
            case PLAIN_EVICT -> plain.evictIfPresent(key);
            case PLAIN_CLEAR -> done(plain::clear);
        };
    }

    private Object begin(Propagation propagation, boolean readOnly) {
        Runnable begin = () -> scopes.push(manager.getTransaction(host.app().transactions(propagation, readOnly)));
        if (propagation == Propagation.NESTED) {
            // A savepoint is a statement, so a lazy transaction may take its connection for it.
            return statement(() -> done(begin));
        }
        begin.run();
        if (!host.lazy() && propagation != Propagation.NOT_SUPPORTED) {
            connected.add(physicalScope());
        }
        return done();
    }

    private Object end(Consumer<TransactionStatus> outcome) {
        TransactionStatus scope = scopes.pop();
        connected.remove(scope);
        return done(() -> outcome.accept(scope));
    }

    private TransactionStatus physicalScope() {
        return scopes.stream()
                .filter(scope -> !scope.hasSavepoint())
                .findFirst()
                .orElse(null);
    }

    private Integer load(ProgramStep step, Supplier<Integer> body) {
        return methods.load(step.key(), isWanted(step), step.twist() == ProgramStep.Twist.UNLESS, counted(body));
    }

    private Integer loadForAnother(ProgramStep step) {
        try {
            return load(step, () -> query(step));
        } catch (Refusal refusal) {
            return refusal.version;
        }
    }

    private Integer put(int key, Supplier<Integer> source) {
        Integer value = source.get();
        rows.put(key, value);
        return value;
    }

    private Integer query(ProgramStep step) {
        int version =
                statement(() -> sql.queryForObject("select version from item where id = ?", Integer.class, step.key()));
        if (step.twist() == ProgramStep.Twist.THROWS) {
            throw new Refusal(version);
        }
        return version;
    }

    private Integer update(ProgramStep step) {
        if (step.twist() == ProgramStep.Twist.THROWS) {
            throw new Refusal(step.value());
        }
        statement(() -> sql.update("update item set version = ? where id = ?", step.value(), step.key()));
        return step.value();
    }

    private <T> T statement(Supplier<T> statement) {
        int before = host.pool().taken();
        T result = statement.get();
        takenByStatements += host.pool().taken() - before;
        if (!scopes.isEmpty()) {
            connected.add(physicalScope());
        }
        return result;
    }

    /** Counts the body as a load, and notes whether the cache parked the thread before it let the body run. */
    private Supplier<Integer> counted(Supplier<Integer> body) {
        long parksBefore = parks();
        long start = System.nanoTime();
        return () -> {
            loads++;
            waited |= System.nanoTime() - start >= ProgramHost.LOAD_WAIT.toNanos() && parks() > parksBefore;
            return body.get();
        };
    }

    private Supplier<Integer> stopping(ProgramStep step, Supplier<Integer> body) {
        return () -> {
            stopIf(step.stop() == ProgramStep.Stop.BEFORE);
            Integer result = body.get();
            stopIf(step.stop() == ProgramStep.Stop.AFTER);
            return result;
        };
    }

    private void stopIf(boolean due) {
        if (due) {
            turnResult.complete(STOPPED);
            resumed.acquireUninterruptibly();
        }
    }

    private static long parks() {
        return ManagementFactory.getThreadMXBean()
                .getThreadInfo(Thread.currentThread().getId())
                .getWaitedCount();
    }

    private static boolean isWanted(ProgramStep step) {
        return step.twist() != ProgramStep.Twist.CONDITION_FALSE;
    }

    private static Object done(Runnable... actions) {
        Stream.of(actions).forEach(Runnable::run);
        return "done";
    }

    @Override
    public void close() {
        executor.shutdown();
    }

    private static final class Refusal extends RuntimeException {

        private final int version;

        Refusal(int version) {
            super(null, null, false, false);
            this.version = version;
        }
    }
}

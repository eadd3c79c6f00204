package dev.lru.freshness;

import dev.lru.core.load.Body;
import dev.lru.freshness.transaction.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The call in which a method runs to check a hit. It stores nothing, and knows which writes may explain a mismatch. */
public final class Recheck extends Call {

    /** The hits inside a check are checked too. Without a limit, a recursive method would take exponential time. */
    private static final int MOST_INSIDE = 100;

    private final AtomicInteger checksInside = new AtomicInteger();
    private final int rollbacksBefore;
    private final boolean inTestTransaction;
    private volatile boolean usedCorrection;

    private Recheck(CallStart start, boolean inTestTransaction) {
        super(start, false, false);
        this.inTestTransaction = inTestTransaction;
        rollbacksBefore = transaction == null ? 0 : transaction.rollbacks();
    }

    /**
     * Null if the transaction has written or ended, or if the check is inside another check that has had its share.
     *
     * @param inTestTransaction whether the transaction surrounds a whole test. It is rolled back in the end, but stands
     *     for the many that the application would commit, so its writes count as committed.
     */
    public static @Nullable Recheck begin(CallStart start, boolean inTestTransaction) {
        Transaction transaction = start.transaction();
        if (transaction != null
                && ((transaction.hasChanges() && !inTestTransaction)
                        || transaction.isSpoiled()
                        || !transaction.isOpen())) {
            return null;
        }
        Recheck check = new Recheck(start, inTestTransaction);
        List<Recheck> around = check.checksAround();
        return around.isEmpty() || around.get(around.size() - 1).checksInside.incrementAndGet() <= MOST_INSIDE
                ? check
                : null;
    }

    private List<Recheck> checksAround() {
        List<Recheck> around = new ArrayList<>();
        for (Call call = readerOf(this); call != null; call = readerOf(call)) {
            if (call instanceof Recheck check) {
                around.add(check);
            }
        }
        return around;
    }

    private static @Nullable Call readerOf(Call call) {
        return call.outer != null || call.origin == null ? call.outer : call.origin.outer;
    }

    public @Nullable Object runMethod(Body method) throws Throwable {
        return run(method);
    }

    /** Says that the caller gets the fresh value. Its readers do not know what that value rests on. */
    public void correct() {
        doubtReaders();
        checksAround().forEach(check -> check.usedCorrection = true);
    }

    /** Whether a check inside this one has replaced a value that the method used. */
    public boolean usedCorrection() {
        return usedCorrection;
    }

    /** Nothing shows a transaction's statements, so any transaction that is not read-only may have written. */
    public boolean mayReadUncommittedData() {
        return !inTestTransaction && transaction != null && transaction.holder() != null;
    }

    /** Tells when every write that is under way on this instance now has made its evicts. */
    public BooleanSupplier endOfRunningWrites() {
        BooleanSupplier blocking = RunningWrites.endOfAllBut(inTestTransaction ? transaction : null);
        Collection<Transaction> reactive = freshness.transactions().openReactiveWriters();
        return () -> blocking.getAsBoolean() && reactive.stream().noneMatch(Transaction::isOpen);
    }

    /** Whether a write or a rollback may be the reason why the method's result differs from the entry. */
    public boolean racedAWrite(CheckedEntry entry) {
        if (inTestTransaction) {
            return entry.isWrittenSince(begunAt);
        }
        return entry.isWrittenSince(since)
                || usesOutdatedValue(freshness.group.ledger)
                || (transaction != null && (transaction.isSpoiled() || transaction.rollbacks() != rollbacksBefore));
    }
}

package dev.lru.hibernate;

import dev.lru.freshness.ledger.Moments;

/**
 * How a transaction ended, for the entries that it loaded. Hibernate does not report every write: not an identity
 * insert, a change to an uncached entity, a trigger's work or plain JDBC. So any load may have read uncommitted rows.
 */
final class TransactionOutcome {

    private static final long OPEN = -1;
    private static final long ROLLED_BACK = -2;
    private static final long NEVER_SERVED = -3;

    /** For a value that was known to be committed when it was stored. */
    static final TransactionOutcome SETTLED = new TransactionOutcome(0);

    /** For a committed row that must be read back before it is served. Only the entry's version counts. */
    static final TransactionOutcome UNREAD = new TransactionOutcome(NEVER_SERVED);

    private volatile long committedAt;

    TransactionOutcome() {
        this(OPEN);
    }

    private TransactionOutcome(long committedAt) {
        this.committedAt = committedAt;
    }

    void end(boolean committed) {
        committedAt = committed ? Moments.next() : ROLLED_BACK;
    }

    boolean isOpen() {
        return committedAt == OPEN;
    }

    boolean isRolledBack() {
        return committedAt == ROLLED_BACK;
    }

    boolean isCommittedBy(long moment) {
        long committed = committedAt;
        return committed >= 0 && committed <= moment;
    }
}

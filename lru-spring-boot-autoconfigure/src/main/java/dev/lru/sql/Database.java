package dev.lru.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the catalogue of one database up to date. Rule 12 allows it no connection of its own, so it reads through the
 * application's, just before a statement.
 */
final class Database {

    /** A change of the schema by another program is noticed after so long. */
    static final Duration RECHECK = Duration.ofMinutes(5);

    private static final Log LOG = LogFactory.getLog(Database.class);

    /** Reading takes at most one part in so many of the time, so that a migration's many steps stay quick. */
    private static final int SHARE = 10;

    private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** @param asOf no change of the schema up to this moment is missing */
    private record Reading(Catalogue catalogue, long asOf) {}

    final Catalogue unknown;

    /** Whether its connections may read uncommitted rows without being told to through JDBC. */
    volatile boolean showsUncommitted;

    private final AutoEvict autoEvict;
    private final AtomicLong nextCheck = new AtomicLong();
    private final AtomicLong paidUntil;
    private final AtomicBoolean warned = new AtomicBoolean();
    private volatile @Nullable Reading reading;
    private volatile boolean used;

    Database(AutoEvict autoEvict, Catalogue unknown) {
        this.autoEvict = autoEvict;
        this.unknown = unknown;
        paidUntil = new AtomicLong(autoEvict.now());
    }

    /** Null if it has not been read since the schema last changed. */
    @Nullable
    Catalogue current() {
        Reading last = reading;
        return last == null || autoEvict.hasSchemaChangedSince(last.asOf) ? null : last.catalogue;
    }

    /** Whether any statement has read or written its tables. */
    boolean isUsed() {
        return used;
    }

    /** True for one caller, once the current catalogue is old. */
    boolean takeRecheck() {
        long due = nextCheck.get();
        long now = autoEvict.now();
        return now - due >= 0 && nextCheck.compareAndSet(due, now + RECHECK.toNanos());
    }

    /**
     * Returns the best catalogue that it has afterwards.
     *
     * @param asOf the age of the connection's snapshot
     */
    Catalogue read(Connection connection, boolean inTransaction, long asOf) {
        used = true;
        long start = autoEvict.now();
        Catalogue former = current();
        if (autoEvict.hasSchemaChangedSince(asOf) || paidUntil.get() - start > BURST_NANOS) {
            return requireNonNullElse(former, unknown);
        }
        try {
            Catalogue read = autoEvict.sameAsKnown(
                    new Catalogue(unknown.dialect, unknown.dialect.readFacts(connection, inTransaction)));
            if (connection.getTransactionIsolation() == Connection.TRANSACTION_READ_UNCOMMITTED) {
                showsUncommitted = true;
            }
            nextCheck.set(start + RECHECK.toNanos());
            if (former != null && !former.saysTheSameAs(read)) {
                autoEvict.evictAfterUnseenSchemaChange();
                return unknown;
            }
            reading = new Reading(read, asOf);
            if (unknown.dialect == Dialect.MYSQL && read.hidesTriggersOfEveryTable()) {
                warnOnce("the user lacks the TRIGGER privilege on the schema", null);
            }
            return read;
        } catch (SQLException | RuntimeException failure) {
            warnOnce("a query failed", failure);
            return requireNonNullElse(former, unknown);
        } finally {
            long end = autoEvict.now();
            paidUntil.updateAndGet(paid -> (paid - start > 0 ? paid : start) + SHARE * (end - start));
        }
    }

    private void warnOnce(String reason, @Nullable Exception failure) {
        if (!warned.getAndSet(true)) {
            LOG.warn(
                    "auto-evict could not read the database's catalogue: " + reason
                            + ". Until it can, each write evicts every entry that was loaded by SQL.",
                    failure);
        }
    }
}

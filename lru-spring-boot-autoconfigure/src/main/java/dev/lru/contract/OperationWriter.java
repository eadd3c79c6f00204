package dev.lru.contract;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Clear;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Outcome;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Writes a cache's traffic as an operation list, which {@link Replay} reads. Write the settings first, then the
 * operations in the order in which they took effect. It is not thread-safe, and neither flushes nor closes its output.
 *
 * <p>A negative bound, weight or duration throws {@link IllegalArgumentException}, a late or repeated setting throws
 * {@link IllegalStateException}, and a failing output throws {@link UncheckedIOException}.
 */
public final class OperationWriter {

    private final Appendable out;
    private final Set<String> settingsWritten = new HashSet<>();
    private boolean hasOperations;
    private int version;

    /** Where the version stands in a {@link StringBuilder}. */
    private final int versionIndex;

    /**
     * Starts a list of version 1. In a {@link StringBuilder} the first load time makes it version 2. Any other output
     * cannot be changed afterwards, and takes load times only through {@link #withLoadTimes}.
     */
    public OperationWriter(Appendable out) {
        this(out, OperationReader.FIRST_VERSION);
    }

    private OperationWriter(Appendable out, int version) {
        this.out = out;
        this.version = version;
        line(OperationReader.FORMAT + " " + version);
        versionIndex = out instanceof StringBuilder text ? text.length() - 2 : -1;
    }

    /** Starts a list of version 2, which may hold load times. */
    public static OperationWriter withLoadTimes(Appendable out) {
        return new OperationWriter(out, OperationReader.SECOND_VERSION);
    }

    /** Adds text that readers skip. It may hold anything: it is made one line, and cut if it is very long. */
    public OperationWriter comment(String text) {
        return line("# " + Rows.printable(text, Lines.MAX_LINE_LENGTH / 2));
    }

    /** States the cache's capacity. {@link Integer#MAX_VALUE} means none. */
    public OperationWriter capacity(int capacity) {
        requireNotNegative(capacity, "capacity");
        return settings(Bounds.ofCapacity(capacity));
    }

    /** States the cache's weight bound. {@link Long#MAX_VALUE} means none. */
    public OperationWriter maxWeight(long maxWeight) {
        return settings(Bounds.UNBOUNDED.withMaxWeight(requireNotNegative(maxWeight, "max-weight")));
    }

    /** States how long an entry lives after its write, on the clock that {@link #advance} moves. */
    public OperationWriter expireAfterWrite(Duration lifetime) {
        return settings(Bounds.UNBOUNDED.withAfterWrite(nanos(lifetime)));
    }

    /** States how long an entry lives after its last hit or write, on the clock that {@link #advance} moves. */
    public OperationWriter expireAfterAccess(Duration lifetime) {
        return settings(Bounds.UNBOUNDED.withAfterAccess(nanos(lifetime)));
    }

    /** Records a get that found an entry of the given weight, which is 1 in a cache that does not weigh. */
    public OperationWriter hit(long key, long weight) {
        return write(new Get(key, Outcome.HIT, requireNotNegative(weight, "weight")));
    }

    /** Records a get that found nothing. */
    public OperationWriter miss(long key) {
        return write(new Get(key, Outcome.MISS, 1));
    }

    /** Records a write, be it the fill after a miss or an update. The weight is 1 in a cache that does not weigh. */
    public OperationWriter put(long key, long weight) {
        return write(new Put(key, 0, requireNotNegative(weight, "weight")));
    }

    /** Records the fill after a load that took this long. A negative time means that the load was not timed. */
    public OperationWriter put(long key, long weight, long loadNanos) {
        ContractValue value = new ContractValue(0, requireNotNegative(weight, "weight"));
        return write(new Put(key, value, Math.max(Put.UNTIMED, loadNanos)));
    }

    /** Records a removal that the application asked for, whether or not the key was present. */
    public OperationWriter remove(long key) {
        return write(new Remove(key));
    }

    /** Records the removal of every entry. */
    public OperationWriter clear() {
        return write(new Clear());
    }

    /** Records that time passed. */
    public OperationWriter advance(Duration time) {
        return write(new Advance(nanos(time)));
    }

    OperationWriter settings(Bounds settings) {
        if (settings.capacity() != Integer.MAX_VALUE) {
            setting("capacity", settings.capacity());
        }
        if (settings.isWeighted()) {
            setting("max-weight", settings.maxWeight());
        }
        if (settings.afterWriteNanos() != Bounds.NONE) {
            setting("expire-after-write", Durations.format(settings.afterWriteNanos()));
        }
        if (settings.afterAccessNanos() != Bounds.NONE) {
            setting("expire-after-access", Durations.format(settings.afterAccessNanos()));
        }
        if (!settings.isExact()) {
            useSecondVersion();
            setting("keep-recent", settings.keepRecent());
        }
        return this;
    }

    OperationWriter write(CacheAction operation) {
        if (operation instanceof Put put && put.isTimed()) {
            useSecondVersion();
        }
        hasOperations = true;
        return line(operation.toString());
    }

    private void useSecondVersion() {
        if (version == OperationReader.SECOND_VERSION) {
            return;
        }
        if (!(out instanceof StringBuilder text)) {
            throw new IllegalStateException("Start this list with OperationWriter.withLoadTimes to record load times");
        }
        version = OperationReader.SECOND_VERSION;
        text.setCharAt(versionIndex, Character.forDigit(version, 10));
    }

    private void setting(String name, Object value) {
        if (hasOperations || !settingsWritten.add(name)) {
            throw new IllegalStateException(name + " is written once, before the first operation");
        }
        line(name + " " + value);
    }

    private OperationWriter line(String line) {
        try {
            out.append(line).append('\n');
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long nanos(Duration time) {
        // Saturates, so that a lifetime of centuries is written as none.
        return requireNotNegative(TimeUnit.NANOSECONDS.convert(time), "duration");
    }

    private static long requireNotNegative(long number, String name) {
        if (number < 0) {
            throw new IllegalArgumentException("A " + name + " cannot be negative, but is " + number);
        }
        return number;
    }
}

package dev.lru.core.inspect;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Notifications;
import dev.lru.core.order.KeepRecent;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at one cache without changing its order or counts. */
public interface Inspection {

    /** The lifetimes that hold for every entry. One that is not set is {@link CacheState#NEVER} nanoseconds long. */
    record TimeBounds(Duration afterWrite, Duration afterAccess) {}

    static Inspection of(Lru<?, ?> lru) {
        return Entries.of(lru).inspection();
    }

    /** Cheap time, in tenths of a second. It advances while any cache is in a manager. */
    static int tick() {
        return Housekeeper.tick();
    }

    /** Runs work that removes entries, and only then the listeners of those removals. */
    static void beforeListeners(Runnable work) {
        Notifications.after(work);
    }

    /** Runs the function under the lock, once every buffered read is applied and every dead entry dropped. */
    <T> T read(Function<CacheState, T> reader);

    /** Part of {@link Lru#oldestFirst()}. */
    List<Object> page(int offset, int limit);

    /** Describes a held key, or returns null. */
    @Nullable
    EntryInfo inspect(Object key);

    /** Whether the key has an entry that may be served. */
    boolean contains(Object key);

    /** Attaches the cache's one listener. */
    void listen(TrafficListener listener);

    /** Shows the listener every operation until it declines one. Meanwhile hits take the lock too. */
    void showOperations();

    /** An account that is yet to be opened, and then refuses any value of more bytes than {@code heaviest}. */
    MemoryAccount account(MemoryAccount.Budget budget, long heaviest);

    long nanosSince(int tick);

    KeepRecent keepRecent();

    Features features();

    /** False if the capacity is merely the default. */
    boolean hasOwnBound();

    /** Null if its settings let no entry expire. */
    @Nullable
    TimeBounds timeBounds();
}

package dev.lru.core.internal;

import dev.lru.core.Lru;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at one cache without changing its order or counts. */
public interface Inspection {

    static Inspection of(Lru<?, ?> lru) {
        return Engine.of(lru).inspector;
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

    Settings<?, ?> settings();
}

package dev.lru.freshness.guard;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Write;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How each loaded entry of one cache came to be. Only a cache whose hits are checked has this. A put has no origin. */
public final class Origins {

    /** The note of a value that another instance put, and that comes here as a fill. */
    public static final Object PUT_ELSEWHERE = new Object();

    /** More than one, so that the origins of entries that have left go faster than new origins come. */
    private static final int VISITS_FOR_EACH_WRITE = 3;

    /**
     * One load that was stored.
     *
     * @param storedAt on the scale of {@link Entries#now}
     * @param ages whether the entry expires or is refreshed some time after its write
     * @param note what the loader said about the value, if anything
     */
    @SuppressWarnings("ArrayRecordComponent") // Origins are told apart by identity.
    public record Origin(
            Key key,
            long[] labels,
            long storedAt,
            boolean ages,
            @Nullable Object note) {}

    /** What the layer above keeps for the checks of this cache. */
    public final Object watcher;

    private final Entries entries;
    private final Map<Key, Origin> byKey = new ConcurrentHashMap<>();

    private Iterator<Origin> sweep = Collections.emptyIterator();

    public Origins(Entries entries, Object watcher) {
        this.entries = entries;
        this.watcher = watcher;
    }

    public @Nullable Origin of(Key key) {
        return byKey.get(key);
    }

    /** Call it in the same turn under the lock as the write. */
    void stored(Write write, @Nullable Object note) {
        // An equal key must not stay in place of this one, since the application may change that key's object.
        forget(write.key());
        if (write.kind().isFill() && note != PUT_ELSEWHERE) {
            byKey.put(write.key(), originOf(write, note));
        }
    }

    Origin originOf(Write fill, @Nullable Object note) {
        long now = entries.now();
        Entry entry = fill.entry(now);
        return new Origin(fill.key(), entry.labels(), fill.start(now), entry.freshUntil() != Lifetimes.NEVER, note);
    }

    void forget(Key key) {
        byKey.remove(key);
    }

    @SuppressWarnings("ReferenceEquality")
    void forgetSomeThatLeft() {
        for (int i = 0; i < VISITS_FOR_EACH_WRITE; i++) {
            Origin origin = next();
            if (origin != null && entries.peek(origin.key()) == ABSENT) {
                byKey.computeIfPresent(origin.key(), (key, present) -> present == origin ? null : present);
            }
        }
    }

    private synchronized @Nullable Origin next() {
        sweep = sweep.hasNext() ? sweep : byKey.values().iterator();
        return sweep.hasNext() ? sweep.next() : null;
    }
}

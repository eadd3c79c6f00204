package dev.lru.core.internal;

import dev.lru.core.Lru;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads and writes one cache. A lookup answers with the value itself, so that a hit allocates nothing. */
public interface Entries {

    /** Stands for no value, since null is one. */
    Object ABSENT = new Object();

    /** What a cache in a manager has beyond one that stands alone. */
    interface Surroundings {

        /** The writer of a change that is made through the {@link Lru} itself. */
        Writer nativeWriter(boolean evicts);

        /** Makes up for {@link LostWrites}. */
        void startAfresh();
    }

    static Entries of(Lru<?, ?> lru) {
        return Engine.of(lru).entries;
    }

    Key key(Object key);

    /** The value or {@link #ABSENT}, counted as a hit or a miss. */
    @Nullable
    Object get(Object key);

    /** The value, counted as a hit, or {@link #ABSENT}, counted as nothing. An entry that is due for its refresh is absent. */
    @Nullable
    Object hit(Object key);

    /** Like {@link #hit(Object)}, for the key that has these parts and this hash code. It may overlook an entry. */
    @Nullable
    Object hit(@Nullable Object[] parts, int hashCode, KeyMatcher matcher);

    /** Like {@link #hit(Object)} if a load may follow, and otherwise like {@link #get}. */
    @Nullable
    Entry entry(Key key, boolean loadFollows);

    /** The value or {@link #ABSENT}, changing neither order nor counts. */
    @Nullable
    Object peek(Key key);

    /** Whether one key alone has that digest, with that very object as its value. Changes neither order nor counts. */
    boolean holds(long digest, @Nullable Object value);

    /** Counts a lookup that was answered without this cache's entries. */
    void count(Key key, boolean hit);

    /** Counts a value that a transaction found too heavy to keep for its commit. */
    void countRefusal();

    /** A load that has not begun. */
    Load load(Key key, Load.Owner owner);

    /** Runs the weigher and the lifetime function, and throws if they fail. */
    Write prepare(Write.Kind kind, Key key, @Nullable Object value, @Nullable Load load, Writer writer);

    /** Returns {@link #ABSENT}, or the present value that kept a {@code PUT_IF_ABSENT} out. */
    @Nullable
    Object write(Write write);

    /** Removes entries, and ends their keys' running loads. Returns how many live entries went. */
    int invalidate(Invalidation entries, RemovalReason reason, Writer writer);

    /** The time by which entries expire. It is above 0. */
    long now();

    /** Cheap time, in tenths of a second. */
    int tick();

    /** Whether the bounds, as they were a moment ago, have room for so much. */
    boolean fits(int entries, long weight);

    /** The bounds and rules that the cache was built with. */
    Settings<?, ?> settings();

    void surround(Surroundings surroundings);

    @Nullable
    Surroundings surroundings();

    /**
     * From now on indexes keys by their digest. Clear the cache next: what it holds has none.
     *
     * @param beforeLookup runs before each lookup, outside the lock
     */
    void share(ToLongFunction<Object> digests, Runnable beforeLookup);
}

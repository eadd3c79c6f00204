package dev.lru.core.size;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes that a key and its value keep alive. It never throws, whatever it is given. */
public final class RetainedSize {

    /** Most objects that {@link #of} weighs in one entry. */
    public static final int MAX_OBJECTS = 1_000_000;

    private RetainedSize() {}

    /** Initialises what a first weighing would, which might come with too little stack for that. */
    public static void prepare() {
        long unused = of("key", new ArrayList<>(List.of(Map.of(1, new int[0]))));
    }

    /**
     * Visits every object. Returns {@link Long#MAX_VALUE} for an entry that cannot be weighed: one of more than
     * {@link #MAX_OBJECTS} objects, or one that cannot be read, as when another thread changes it meanwhile.
     */
    public static long of(Object key, @Nullable Object value) {
        try {
            return FullWalk.total(key, value);
        } catch (Throwable unreadable) {
            return Long.MAX_VALUE;
        }
    }
}

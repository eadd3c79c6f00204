package dev.lru.core.size;

import static dev.lru.core.size.FlatSize.NOT_FLAT;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Visits every object of an entry once, breadth first, so that neither cycles nor depth matter. Or refuses the entry. */
final class FullWalk extends Walk {

    // Scanning a few objects is cheaper than giving each its first identity hash.
    private static final int MOST_SCANNED = 64;

    private Object[] found = new Object[16];
    private int count;
    private @Nullable Set<Object> index;
    private long bytes;
    private boolean refused;

    private FullWalk() {}

    static long total(Object key, @Nullable Object value) {
        long keyBytes = FlatSize.of(key);
        long valueBytes = value == null || value == key ? 0 : FlatSize.of(value);
        return keyBytes == NOT_FLAT || valueBytes == NOT_FLAT ? new FullWalk().run(key, value) : keyBytes + valueBytes;
    }

    private long run(Object key, @Nullable Object value) {
        add(key);
        add(value);
        for (int next = 0; next < count && !refused; next++) {
            visit(found[next]);
        }
        return refused ? Long.MAX_VALUE : bytes;
    }

    @Override
    void addBytes(long more) {
        bytes += more;
    }

    @Override
    void add(@Nullable Object object) {
        if (object == null || refused || !isNew(object)) {
            return;
        }
        if (count == RetainedSize.MAX_OBJECTS) {
            refused = true;
            return;
        }
        if (count == found.length) {
            found = Arrays.copyOf(found, 2 * count);
        }
        found[count++] = object;
    }

    @Override
    void addElements(int size, boolean randomAccess, IntConsumer addAt) {
        for (int i = 0; i < size && !refused; i++) {
            addAt.accept(i);
        }
    }

    /** Refusing by its size alone spares reading a huge collection. An array may be sparse, so it is read. */
    @Override
    void expect(int elements) {
        refused |= elements > RetainedSize.MAX_OBJECTS;
    }

    @Override
    boolean intrudes() {
        return true;
    }

    private boolean isNew(Object object) {
        if (index == null && count > MOST_SCANNED) {
            index = Collections.newSetFromMap(new IdentityHashMap<>(4 * MOST_SCANNED));
            index.addAll(Arrays.asList(found).subList(0, count));
        }
        if (index != null) {
            return index.add(object);
        }
        for (int i = 0; i < count; i++) {
            if (found[i] == object) {
                return false;
            }
        }
        return true;
    }
}

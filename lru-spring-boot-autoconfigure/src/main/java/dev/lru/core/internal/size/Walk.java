package dev.lru.core.internal.size;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One weighing. Visits each object once, breadth first, so that neither cycles nor depth matter. */
final class Walk {

    // Scanning a few objects is cheaper than giving each its first identity hash.
    private static final int MOST_SCANNED = 64;

    private Object[] found = new Object[16];
    private int count;
    private @Nullable Set<Object> index;
    private long bytes;
    private boolean refused;

    long total(@Nullable Object first, @Nullable Object second) {
        add(first);
        add(second);
        try {
            for (int next = 0; next < count && !refused; next++) {
                visit(found[next]);
            }
        } catch (ConcurrentModificationException changedByAnotherThread) {
            refused = true;
        }
        return refused ? Long.MAX_VALUE : bytes;
    }

    void addBytes(long more) {
        bytes += more;
    }

    void add(@Nullable Object object) {
        if (object == null || refused || !isNew(object) || !admits(count + 1L)) {
            return;
        }
        if (count == found.length) {
            found = Arrays.copyOf(found, 2 * count);
        }
        found[count++] = object;
    }

    void addAll(@Nullable Object[] objects) {
        for (int i = 0; i < objects.length && !refused; i++) {
            add(objects[i]);
        }
    }

    /** Refuses the entry if so many objects are past the limit, which spares reading a huge collection. */
    boolean admits(long objects) {
        refused |= objects > RetainedSize.MAX_OBJECTS;
        return !refused;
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

    private void visit(Object object) {
        if (object instanceof String text) {
            bytes += RetainedSize.string(text);
            return;
        }
        Shape shape = Shapes.of(object.getClass());
        bytes += shape.bytes();
        List<Field> fields = shape.fields();
        for (int i = 0; i < fields.size(); i++) {
            add(read(fields.get(i), object));
        }
        Contents<Object> contents = shape.contents();
        if (contents != null) {
            contents.addTo(this, object);
        }
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError("An accessible field cannot be read: " + field, e);
        }
    }
}

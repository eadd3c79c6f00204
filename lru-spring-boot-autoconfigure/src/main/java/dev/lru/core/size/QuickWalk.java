package dev.lru.core.size;

import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Weighs the top of an entry, cheaply enough for every write. It remembers no object, so it counts a shared one each
 * time that it meets it, and relies on its limits to leave a cycle.
 */
final class QuickWalk extends Walk {

    /** Objects that refer to no other are not counted in this. */
    private static final int MOST_VISITS = 64;

    private static final int DEEPEST = 6;
    private static final int SERIAL_FORM_VISITS = 16;
    private static final int ELEMENTS_OF_A_LARGE_COLLECTION = 4;

    private final CommonParts commonParts;
    private int visitsLeft = MOST_VISITS;
    private int depth;
    private double bytes;
    private boolean complete = true;

    QuickWalk(Object key, @Nullable Object value, CommonParts commonParts) {
        this.commonParts = commonParts;
        try {
            add(key);
            add(value);
        } catch (Throwable unreadable) {
            complete = false;
        }
    }

    long bytes() {
        return (long) bytes;
    }

    /** Whether it reached every object. */
    boolean isComplete() {
        return complete;
    }

    @Override
    void addBytes(long more) {
        bytes += (double) more;
    }

    @Override
    void add(@Nullable Object object) {
        if (object == null || commonParts.includes(object)) {
            return;
        }
        long flat = FlatSize.roughly(object);
        if (flat != FlatSize.NOT_FLAT) {
            addBytes(flat);
        } else if (depth == DEEPEST || --visitsLeft < 0) {
            complete = false;
        } else {
            depth++;
            visit(object);
            depth--;
        }
    }

    @Override
    void addElements(int size, boolean randomAccess, IntConsumer addAt) {
        int read = size <= visitsLeft ? size : Math.min(size, ELEMENTS_OF_A_LARGE_COLLECTION);
        double before = bytes;
        for (int i = 0; i < read; i++) {
            addAt.accept(i);
        }
        if (read < size) {
            complete = false;
            bytes += (bytes - before) * (size - read) / read;
        }
    }

    @Override
    List<Object> serialReferencesOf(Object object) {
        visitsLeft -= SERIAL_FORM_VISITS;
        return super.serialReferencesOf(object);
    }

    @Override
    boolean intrudes() {
        return false;
    }
}

package dev.lru.core.size;

import static dev.lru.core.size.FlatSize.NOT_FLAT;
import static dev.lru.core.size.SampledWalk.LARGE_BYTES;

import dev.lru.core.load.Classes;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes of one cache's entries. A sample alone would overlook a rare huge value, so every entry gets a
 * {@link QuickWalk}, which is all that a small one needs. Of the others a sample gets the full estimate, and the rest are
 * scaled by how the two compared. Threads may race on the fields: that only moves the next sample.
 */
public final class SampledWeigher {

    private static final int WIDEST_GAP = 16;

    /** Beside a load that took this long, an estimate costs little. */
    private static final long SLOW_LOAD_NANOS = 200_000;

    static {
        Classes.initialize(
                FlatSize.class, Shapes.class, Shape.class, Singletons.class, JdkContents.class, SampledWalk.class);
    }

    /** The class of the latest value, since most caches hold only one. It has no fields if it needs a walk. */
    private static final class Row {
        final Class<?> type;
        final long bytes;
        final Field @Nullable [] fields;

        Row(Class<?> type) {
            Shape shape = Shapes.of(type);
            this.type = type;
            bytes = shape.bytes();
            fields = shape.contents() == null ? shape.fields().toArray(Field[]::new) : null;
        }
    }

    private final CommonParts commonParts = new CommonParts();
    private @Nullable Row row;
    private long sampledQuickBytes;
    private double scale = 1;
    private int gap;
    private int untilSample;
    private boolean metHiddenMemory;

    /** Whether some entry so far may keep far more alive than its estimate. */
    public boolean mayBeLow() {
        return metHiddenMemory || !commonParts.isEmpty();
    }

    /** Whatever it is given, it neither fails nor reads what is {@link Intrusive}. */
    public long weigh(Object key, @Nullable Object value, long loadNanos) {
        try {
            long keyBytes = FlatSize.roughly(key);
            long valueBytes = keyBytes == NOT_FLAT ? NOT_FLAT : withoutWalk(value);
            if (valueBytes == NOT_FLAT) {
                return byWalk(key, value, loadNanos);
            }
            return valueBytes <= LARGE_BYTES ? keyBytes + valueBytes : estimate(key, value);
        } catch (RuntimeException | LinkageError | IllegalAccessException unreadable) {
            return estimate(key, value);
        }
    }

    /**
     * Visits a few thousand objects at most, and extrapolates over large arrays and collections from a sample of their
     * elements. The result is at least zero, and at most the size of the heap.
     */
    long estimate(Object key, @Nullable Object value) {
        try {
            SampledWalk.Estimate estimate = SampledWalk.estimate(key, value, commonParts);
            if (estimate.mayBeLow()) {
                metHiddenMemory = true;
            }
            for (Object part : estimate.largeParts()) {
                if (commonParts.note(part, key.hashCode())) {
                    // The next write may show that the part is common, or be the first to leave the part out.
                    untilSample = 0;
                }
            }
            return estimate.bytes();
        } catch (Throwable outOfStackOrMemory) {
            return 0;
        }
    }

    /** The size of a flat value, or of one whose fields are all flat. */
    private long withoutWalk(@Nullable Object value) throws IllegalAccessException {
        Row known = row;
        if (known == null || value == null || known.type != value.getClass()) {
            long flat = FlatSize.roughly(value);
            if (value == null || flat != NOT_FLAT) {
                return flat;
            }
            known = new Row(value.getClass());
            row = known;
        }
        if (known.fields == null) {
            return NOT_FLAT;
        }
        long bytes = known.bytes;
        for (Field field : known.fields) {
            long flat = FlatSize.roughly(field.get(value));
            if (flat == NOT_FLAT) {
                return NOT_FLAT;
            }
            bytes += flat;
        }
        return bytes;
    }

    private long byWalk(Object key, @Nullable Object value, long loadNanos) {
        QuickWalk walk = new QuickWalk(key, value, commonParts);
        if (walk.metHiddenMemory) {
            metHiddenMemory = true;
        }
        long quick = Math.max(1, walk.bytes());
        if (walk.isComplete() && quick <= LARGE_BYTES) {
            return quick;
        }
        long expected = (long) (quick * scale);
        if (--untilSample > 0 && loadNanos < SLOW_LOAD_NANOS && isNear(quick, sampledQuickBytes, 2)) {
            return expected;
        }
        untilSample = gap;
        long estimate = estimate(key, value);
        gap = isNear(estimate, expected, 1.25) ? Math.min(gap + 1, WIDEST_GAP) : 1;
        untilSample = Math.min(untilSample, gap);
        sampledQuickBytes = quick;
        scale = (double) estimate / quick;
        return estimate;
    }

    private static boolean isNear(long one, long other, double factor) {
        return (double) one <= factor * (double) other && (double) other <= factor * (double) one;
    }
}

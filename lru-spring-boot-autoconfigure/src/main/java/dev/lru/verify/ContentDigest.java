package dev.lru.verify;

import dev.lru.freshness.ledger.Labels;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A hash of one object's content, by which a later look at the same object tells whether it has changed.
 *
 * @param unloaded the places in the walk that were not loaded. Loading them later is no change.
 * @param mostObjects where the walk ends. It goes breadth first, so a larger value is known by its upper levels.
 * @param complete whether the walk ended before that
 */
record ContentDigest(long hash, @Nullable BitSet unloaded, int mostObjects, boolean complete) {

    static final int BRIEF = 100;
    static final int THOROUGH = 20_000;

    private static final int SURFACE_DEPTH = 3;
    private static final int SURFACE_ELEMENTS = 8;

    static ContentDigest of(@Nullable Object value, int mostObjects) {
        return walk(value, new BitSet(0), mostObjects);
    }

    boolean matches(@Nullable Object value) {
        return hash == walk(value, unloaded == null ? new BitSet(0) : (BitSet) unloaded.clone(), mostObjects).hash;
    }

    /** Passes over the marked places, and marks those that are not loaded. */
    private static ContentDigest walk(@Nullable Object value, BitSet unloaded, int mostObjects) {
        List<@Nullable Object> objects = new ArrayList<>();
        objects.add(value);
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        long hash = 0;
        for (int place = 0; place < objects.size(); place++) {
            Object object = objects.get(place);
            if (unloaded.get(place) || seen.contains(object)) {
                continue;
            }
            Parts parts = PartsReader.read(object);
            if (parts.kind() == Parts.Kind.UNLOADED) {
                unloaded.set(place);
                continue;
            }
            hash = Labels.hash(
                    Labels.hash(hash + parts.hashOfTag()) + parts.values().size() + 1);
            if (!parts.values().isEmpty()) {
                seen.add(object);
                objects.addAll(
                        parts.values().subList(0, Math.min(parts.values().size(), mostObjects - objects.size())));
            }
        }
        return new ContentDigest(hash, unloaded.isEmpty() ? null : unloaded, mostObjects, objects.size() < mostObjects);
    }

    /** A lambda is known by the plain values that it captures, and not by the state of the objects that it can reach. */
    static long ofArgument(@Nullable Object argument) {
        return argument != null && argument.getClass().isSynthetic()
                ? ofSurface(PartsReader.read(argument), 2)
                : of(argument, THOROUGH).hash();
    }

    /** A quick hash of the upper levels, which two values of the same content nearly always share. */
    static long ofSurface(@Nullable Object value) {
        return ofSurface(PartsReader.read(value), SURFACE_DEPTH);
    }

    private static long ofSurface(Parts parts, int depth) {
        long hash = parts.hashOfTag();
        boolean descends = parts.kind() == Parts.Kind.FIELDS
                || (parts.kind() == Parts.Kind.ORDERED && parts.values().size() <= SURFACE_ELEMENTS);
        for (int i = 0; descends && depth > 1 && i < parts.values().size(); i++) {
            Parts inner = PartsReader.read(parts.values().get(i));
            hash = Labels.hash(hash + (inner.lazy() ? 0 : ofSurface(inner, depth - 1)));
        }
        return hash;
    }
}

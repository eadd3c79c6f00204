package dev.lru.core.size;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The large objects that many values of one cache refer to, such as a table that the application holds. Evicting an
 * entry does not free such an object, so later estimates leave it out. Keys are counted rather than writes, since a value
 * that is written again under its own key still owns its parts.
 */
final class CommonParts {

    /** A value may well be cached under two or three keys, and still be theirs alone. */
    private static final int FEWEST_KEYS = 4;

    private static final class Part extends WeakReference<Object> {
        final int identity;
        final Set<Integer> keyHashes = new HashSet<>();
        volatile boolean common;

        Part(Object object, ReferenceQueue<Object> collected) {
            super(object, collected);
            identity = System.identityHashCode(object);
        }
    }

    private final Map<Integer, Part> byIdentity = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private volatile boolean anyCommon;

    boolean isEmpty() {
        return !anyCommon;
    }

    boolean includes(Object object) {
        Part part = anyCommon ? byIdentity.get(System.identityHashCode(object)) : null;
        return part != null && part.common && part.refersTo(object);
    }

    /** Notes a large object in this key's entry. Returns whether another key's entry has held the object too. */
    synchronized boolean note(Object object, int keyHash) {
        while (collected.poll() instanceof Part gone) {
            byIdentity.remove(gone.identity, gone);
        }
        Part part = byIdentity.computeIfAbsent(System.identityHashCode(object), unused -> new Part(object, collected));
        if (!part.refersTo(object) || !part.keyHashes.add(keyHash)) {
            return false;
        }
        if (part.keyHashes.size() == FEWEST_KEYS) {
            part.common = true;
            anyCommon = true;
        }
        return part.keyHashes.size() > 1;
    }
}

package dev.lru.core.internal;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A key with what was computed from it when it was first seen. The application may change the object later; this still
 * leads to the same place.
 */
public final class Key {

    final Object object;
    final int hash;
    final long digest;
    private long label;

    Key(Object object, int hash, long digest) {
        this.hash = hash;
        this.object = object;
        this.digest = digest;
    }

    /** A key of no cache, for its fingerprint. */
    public static Key of(Object object) {
        return new Key(object, Hashes.of(object), 0);
    }

    public Object object() {
        return object;
    }

    /** The name under which other instances know the key, or 0. */
    public long digest() {
        return digest;
    }

    /** The label of the entries that depend on this key. It is computed on first use, and then stays. */
    public long label(ToLongFunction<Key> labels) {
        if (label == 0) {
            label = labels.applyAsLong(this);
        }
        return label;
    }

    /** 64 bits that tell the JDK's usual key types apart even where their hash codes collide. */
    public long fingerprint() {
        return Hashes.fingerprint(object, hash);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key
                && hash == key.hash
                && (object == key.object || Hashes.equal(object, key.object));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

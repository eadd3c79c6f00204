package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One caller's load of one key, from its miss until it is filled, abandoned or beaten by a write. */
public final class Load<K> {

    final K key;
    final int hash;
    final long digest;

    /** Guarded by the engine's lock, as are the next two. */
    boolean running;

    boolean joinable;

    @Nullable
    Load<K> next;

    private @Nullable SharedResult result;

    Load(K key, int hash, long digest) {
        this.key = key;
        this.hash = hash;
        this.digest = digest;
    }

    public K key() {
        return key;
    }

    /** Lets any caller wait for this load. */
    void shareWithAll() {
        joinable = true;
        result = new SharedResult();
    }

    /** Lets callers wait for this load, but leaves it to its owner to say who: the engine offers it to nobody. */
    public SharedResult shareLocally() {
        result = new SharedResult();
        return result;
    }

    /** What callers of a shared load wait for. */
    SharedResult result() {
        return requireNonNull(result);
    }
}

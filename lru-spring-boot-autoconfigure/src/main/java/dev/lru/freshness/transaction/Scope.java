package dev.lru.freshness.transaction;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Write;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.guard.Origins;
import dev.lru.freshness.ledger.OwnWrites;
import dev.lru.freshness.ledger.Writer;
import org.jspecify.annotations.Nullable;

/**
 * A transaction or a web request: work of several calls that may read data as old as itself. A future that began in it
 * may finish on any thread, so its state is guarded by its monitor. No cache is changed under that monitor.
 */
public class Scope {

    /** When its data may first have been read. */
    public final long since;

    /** The scope that the thread was in when this one began. */
    private @Nullable Scope around;

    private @Nullable OwnWrites ownWrites;
    private volatile @Nullable HeldValues values;

    public Scope(long since) {
        this.since = since;
    }

    public final void beginIn(@Nullable Scope scope) {
        around = scope;
    }

    /** The writer for a call in this scope. What the scope wrote before the call is no race for the call's puts. */
    public final Writer writerFor(Writer call, long begunAt) {
        if (around != null) {
            return around.writerFor(call, begunAt);
        }
        // Racy on purpose: a write that is lost here only counts as foreign.
        OwnWrites own = ownWrites != null ? ownWrites : new OwnWrites(null);
        ownWrites = own;
        return own.around(call, begunAt);
    }

    /** The writer for what is written when this scope ends, which concerns only the scopes around it. */
    final Writer lastWriter(Writer call) {
        return around == null ? call : around.writerFor(call, 0);
    }

    /** The scope's own entry for a reader whose data is this old, or null. */
    public @Nullable Entry own(GuardedCache cache, Key key, long readerSince) {
        if (values == null) {
            return null;
        }
        Held held = held(cache, key);
        return held == null || readerSince > held.readSince() ? null : held.entry();
    }

    /** How the scope's own entry was loaded. Without one, the origin of the entry that everybody sees. */
    public final Origins.@Nullable Origin originOf(GuardedCache cache, Key key, Origins.@Nullable Origin committed) {
        Held held = held(cache, key);
        return held == null || held.isOutdated() ? committed : held.author().originOf(held.write());
    }

    private synchronized @Nullable Held held(GuardedCache cache, Key key) {
        HeldValues ofCache = valuesOf(cache);
        return ofCache == null ? null : ofCache.get(key);
    }

    public final synchronized boolean holdsValuesOf(GuardedCache cache) {
        HeldValues ofCache = valuesOf(cache);
        return ofCache != null && ofCache.all().stream().anyMatch(held -> !held.isOutdated());
    }

    /** Keeps a loaded value that the cache has turned away, if that was only because this scope's data is old. */
    public final void keepIfOvertaken(Write fill, Author author) {
        Held held = Held.of(fill, author);
        if (held != null && held.overtaken()) {
            add(held);
        }
    }

    /** Returns false if the value is heavier than its cache's whole bound. */
    final synchronized boolean add(Held held) {
        HeldValues last = null;
        HeldValues ofCache = values;
        for (; ofCache != null && ofCache.cache != held.cache(); ofCache = ofCache.next) {
            last = ofCache;
        }
        if (ofCache == null) {
            ofCache = new HeldValues(held.cache());
            if (last == null) {
                values = ofCache;
            } else {
                last.next = ofCache;
            }
        }
        return ofCache.add(held);
    }

    /** Gives up all the values. Call it under the monitor. */
    final @Nullable HeldValues takeValues() {
        HeldValues taken = values;
        if (taken != null) {
            values = null;
        }
        return taken;
    }

    private @Nullable HeldValues valuesOf(GuardedCache cache) {
        HeldValues ofCache = values;
        while (ofCache != null && ofCache.cache != cache) {
            ofCache = ofCache.next;
        }
        return ofCache;
    }
}

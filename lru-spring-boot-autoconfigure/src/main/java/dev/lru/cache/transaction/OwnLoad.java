package dev.lru.cache.transaction;

import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.SharedResult;
import dev.lru.core.internal.Window;
import org.jspecify.annotations.Nullable;

/**
 * A load that a transaction began.
 *
 * @param since a window in which nobody else had written the key when the load began
 * @param shared what the transaction's other callers wait for, if they may
 */
record OwnLoad(Load<Object> load, Window since, @Nullable SharedResult shared) {

    /** Whether somebody else may have written the key since the load began. */
    boolean isOutdatedIn(Engine<Object, Object> engine) {
        return engine.isContested(load, since);
    }
}

package dev.lru.freshness;

import dev.lru.core.internal.Load;
import dev.lru.core.load.Work;
import org.jspecify.annotations.Nullable;

/** A plain store's load under the {@code copy} setting. A value that cannot be copied goes to its loader alone. */
record CopyingLoad(Load load, CacheView view) implements Work {

    @Override
    public @Nullable Object lookUp(boolean mayWait) {
        return view.copyOut(load.lookUp(mayWait));
    }

    @Override
    public @Nullable Object resume(boolean mayWait) {
        return view.copyOut(load.resume(mayWait));
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        Object kept = load.found() == null ? view.copyIn(result) : ABSENT;
        if (kept == ABSENT) {
            load.abandon();
        } else {
            Object unused = load.complete(kept);
        }
        return result;
    }

    @Override
    public @Nullable Object standIn(Throwable failure) {
        return view.copyOut(load.standIn(failure));
    }
}

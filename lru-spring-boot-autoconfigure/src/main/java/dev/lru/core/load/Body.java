package dev.lru.core.load;

import org.jspecify.annotations.Nullable;

/** The application's code: an annotated method or a loader. */
@FunctionalInterface
public interface Body {

    @Nullable
    Object run() throws Throwable;
}

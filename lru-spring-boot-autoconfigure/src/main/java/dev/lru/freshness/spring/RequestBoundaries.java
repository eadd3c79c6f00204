package dev.lru.freshness.spring;

import dev.lru.freshness.Caller;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;

/** Tells a pooled thread when it begins to work for another caller. */
public final class RequestBoundaries implements ServletRequestListener {

    @Override
    public void requestInitialized(ServletRequestEvent event) {
        Caller.current().beginRequest();
    }
}

package dev.lru.freshness.spring;

import dev.lru.freshness.Caller;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Scope;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;

/** Tells a pooled thread when it begins and ceases to work for one caller. */
public final class RequestBoundaries implements ServletRequestListener {

    @Override
    public void requestInitialized(ServletRequestEvent event) {
        Caller.current().serve(new Scope(Moments.now()));
    }

    @Override
    public void requestDestroyed(ServletRequestEvent event) {
        Caller.current().serve(null);
    }
}

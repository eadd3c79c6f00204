package dev.lru.freshness.spring;

import java.sql.Connection;

/** What a connection or statement can be unwrapped to, if {@code auto-evict} watches it. */
public interface WatchedJdbc {

    /** The connection behind the watcher. What is done there goes unseen. */
    Connection unwatched();
}

package dev.lru.shared;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The database of the instances that a test starts. It notes each read, and can hold one up. */
final class Rows {

    static final Map<Integer, String> TITLES = new ConcurrentHashMap<>();
    static final List<Object> READS = new CopyOnWriteArrayList<>();

    private static volatile Gate gate;

    /** Holds up one read, after that has taken its row. */
    static final class Gate {
        private final CompletableFuture<Void> reached = new CompletableFuture<>();
        private final CompletableFuture<Void> opened = new CompletableFuture<>();

        void awaitReader() {
            reached.orTimeout(30, TimeUnit.SECONDS).join();
        }

        void open() {
            opened.complete(null);
        }
    }

    private Rows() {}

    static void reset() {
        TITLES.clear();
        READS.clear();
        gate = null;
        IntStream.range(0, 10).forEach(id -> TITLES.put(id, "old"));
    }

    static Gate holdNextRead() {
        gate = new Gate();
        return gate;
    }

    static String read(int id) {
        String title = TITLES.get(id);
        Gate held = gate;
        gate = null;
        READS.add(id);
        if (held != null) {
            held.reached.complete(null);
            held.opened.orTimeout(30, TimeUnit.SECONDS).join();
        }
        return title;
    }
}

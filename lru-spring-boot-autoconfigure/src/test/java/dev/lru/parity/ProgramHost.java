package dev.lru.parity;

import java.time.Duration;
import java.util.stream.IntStream;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/**
 * An application that runs generated programs.
 *
 * @param lazy whether a transaction takes its connection only for its first statement
 */
record ProgramHost(ParityApp app, CountingPool pool, boolean lazy) implements AutoCloseable {

    static final int CONNECTIONS = 2;

    /** A caller that waits for a stopped load gives up after this time, so that both stacks stay in step. */
    static final Duration LOAD_WAIT = Duration.ofMillis(5);

    static ProgramHost start(Stack stack, boolean lazy, String... properties) {
        CountingPool pool = CountingPool.onH2(CONNECTIONS);
        ParityApp app = ParityApp.on(stack)
                .jdbc(lazy ? new LazyConnectionDataSourceProxy(pool) : pool)
                .beans(ProgramMethods.class)
                .properties("lru.defaults.max-load-wait=" + LOAD_WAIT)
                .properties(properties)
                .start();
        app.sql().execute("create table item (id int primary key, version int)");
        IntStream.range(0, ProgramStep.KEYS).forEach(key -> app.sql().update("insert into item values (?, 0)", key));
        return new ProgramHost(app, pool, lazy);
    }

    void reset() {
        app.sql().update("update item set version = 0");
        app.clearCaches();
    }

    /** What a thread outside the program finds. */
    Integer entry(String cache, int key) {
        return app.cache(cache).get(key, Integer.class);
    }

    void copyEntry(ProgramHost from, String cache, int key) {
        Integer value = from.entry(cache, key);
        if (value == null) {
            app.cache(cache).evict(key);
        } else {
            app.cache(cache).put(key, value);
        }
    }

    @Override
    public void close() {
        app.close();
        pool.close();
    }
}

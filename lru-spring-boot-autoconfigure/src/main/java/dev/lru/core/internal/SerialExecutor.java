package dev.lru.core.internal;

import dev.lru.core.load.Daemons;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs tasks one at a time and in order, on a thread that exists only while there are some. */
final class SerialExecutor implements Executor {

    private static final long IDLE_MILLIS = 500;
    private static final Duration STOP_LIMIT = Duration.ofSeconds(1);

    private final Daemons daemons = new Daemons();
    private @Nullable ThreadPoolExecutor thread;

    @Override
    public synchronized void execute(Runnable task) {
        if (thread == null) {
            thread = new ThreadPoolExecutor(
                    0, 1, IDLE_MILLIS, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), daemons.factory("listener"));
        }
        thread.execute(task);
    }

    /** Has the thread end after its last task, and waits a little for that. */
    void stop() {
        synchronized (this) {
            if (thread != null) {
                thread.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
            }
        }
        daemons.awaitEnd(STOP_LIMIT);
    }
}

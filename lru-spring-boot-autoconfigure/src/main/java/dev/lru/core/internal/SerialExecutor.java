package dev.lru.core.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs tasks one at a time and in order, on a thread that exists only while there are some. */
final class SerialExecutor implements Executor {

    private static final long IDLE_MILLIS = 500;

    private @Nullable Executor thread;

    @Override
    public synchronized void execute(Runnable task) {
        if (thread == null) {
            thread = new ThreadPoolExecutor(
                    0,
                    1,
                    IDLE_MILLIS,
                    TimeUnit.MILLISECONDS,
                    new LinkedBlockingQueue<>(),
                    work -> Housekeeper.newThread(work, "lru-listener"));
        }
        thread.execute(task);
    }
}

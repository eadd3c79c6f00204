package dev.lru.invalidation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts the link's threads, and ends them all. */
final class LinkThreads {

    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean ended;

    /** Runs a task on a new daemon thread, unless the threads have been ended. */
    synchronized void start(String role, Runnable task) {
        if (ended) {
            return;
        }
        threads.removeIf(thread -> !thread.isAlive());
        Thread thread = new Thread(task, "lru-redis-" + role);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    /** Loops check this too, since a removal listener may swallow an interrupt. */
    boolean isEnded() {
        return ended;
    }

    /** Interrupts every thread, and waits for them to finish. */
    void end(Duration timeout) {
        List<Thread> running;
        synchronized (this) {
            ended = true;
            running = List.copyOf(threads);
        }
        running.forEach(Thread::interrupt);
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (Thread thread : running) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

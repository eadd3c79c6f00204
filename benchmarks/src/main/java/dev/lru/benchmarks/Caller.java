package dev.lru.benchmarks;

import dev.lru.benchmarks.Catalogue.Request;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One thread's keys. */
@State(Scope.Thread)
public class Caller {

    private static final AtomicLong CALLERS = new AtomicLong();

    Keys keys;
    long unseenId = CALLERS.incrementAndGet() << 40;

    @Setup
    public void start(Workload workload) {
        keys = workload.keys.fork();
    }

    Request request() {
        return (Request) keys.next();
    }

    Long id() {
        return request().id();
    }
}

package dev.lru.diagnostics;

import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A cache under diagnostics, on a clock that the test moves. */
final class Watched {

    private final AtomicLong nanos = new AtomicLong();

    final Lru<Object, Object> lru;
    final CacheDiagnostics diagnostics;

    Watched(UnaryOperator<LruBuilder<Object, Object>> settings) {
        lru = settings.apply(Lru.builder().clock(nanos::get)).build();
        diagnostics = new Diagnostics(true).watch(lru);
    }

    static Watched withCapacity(int capacity) {
        return new Watched(builder -> builder.capacity(capacity));
    }

    /** Gets each key, and puts it on a miss. */
    void request(long... keys) {
        for (long key : keys) {
            if (lru.get(key) == null) {
                lru.put(key, key);
            }
        }
    }

    void advance(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    Analysis analysis() {
        return diagnostics.analyze();
    }

    List<Double> curve() {
        return diagnostics.curve().points().stream().map(Curve.Point::hitRate).toList();
    }
}

package dev.lru.intercept;

import dev.lru.core.inspect.Inspection;
import dev.lru.diagnostics.KeyText;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheInterceptor;

/** Says what a call does, at TRACE under the logger of Spring's own interceptor, where people look for it. */
final class TraceLog {

    private final Log log = LogFactory.getLog(CacheInterceptor.class);

    /** Racy on purpose. Asking the logger would cost a hit a quarter of its time, so a hit asks ten times a second. */
    private boolean on = log.isTraceEnabled();

    private int askedAt = Inspection.tick();

    boolean isOn() {
        return askedAt == Inspection.tick() ? on : ask();
    }

    /** Writes only what has changed, since every thread reads these fields. */
    boolean ask() {
        boolean enabled = log.isTraceEnabled();
        if (enabled != on || askedAt != Inspection.tick()) {
            askedAt = Inspection.tick();
            on = enabled;
        }
        return enabled;
    }

    void lookedUp(Step step, Object key, boolean found) {
        if (isOn()) {
            String entry = "entry for key '" + printable(key) + "' ";
            log.trace((found ? "Cache " + entry + "found" : "No cache " + entry.strip()) + in(step));
        }
    }

    void stores(Step step, Object key) {
        if (isOn()) {
            log.trace("Creating cache entry for key '" + printable(key) + "'" + in(step));
        }
    }

    void evicts(Step step, @Nullable Object key) {
        if (isOn()) {
            log.trace(
                    "Invalidating " + (key == null ? "entire cache" : "cache key [" + printable(key) + "]") + in(step));
        }
    }

    void skips(Step step) {
        if (isOn()) {
            log.trace("Cache condition failed for operation " + step.operation.spring());
        }
    }

    private static String in(Step step) {
        return " in cache(s) "
                + step.targets.stream()
                        .map(target -> printable(target.cache().getName()))
                        .toList();
    }

    /** A line break in a key must not begin a line of the log. */
    private static String printable(Object key) {
        return KeyText.of(key).replaceAll("[\\p{Cntrl}\\u0085\\u2028\\u2029]", "?");
    }
}

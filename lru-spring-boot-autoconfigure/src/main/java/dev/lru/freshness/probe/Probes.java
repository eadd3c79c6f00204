package dev.lru.freshness.probe;

import java.lang.reflect.Field;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.SpringProperties;

/**
 * Reaches into Spring where it has no public way. Each use is tried once, and has a fallback that may cost speed or
 * hits but never a right answer.
 */
public final class Probes {

    /** Makes every probe fail, to try the fallbacks or to work around a change in Spring. */
    static final String OFF_PROPERTY = "dev.lru.probes.off";

    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

    private Probes() {}

    /** Returns what the probe finds, or null after logging once what that costs. */
    public static <T> @Nullable T attempt(String what, String cost, Callable<@Nullable T> probe) {
        Throwable cause = null;
        try {
            T found = SpringProperties.getFlag(OFF_PROPERTY) ? null : probe.call();
            if (found != null) {
                return found;
            }
        } catch (Exception | LinkageError failure) {
            cause = failure;
        }
        if (REPORTED.add(what)) {
            LogFactory.getLog(Probes.class)
                    .warn("Cannot reach " + what + " in this version of Spring, so " + cost
                            + (cause == null ? "" : " (" + cause + ")"));
        }
        return null;
    }

    public static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}

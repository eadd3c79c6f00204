package dev.lru.freshness.probe;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** Reads the arguments inside Spring's {@link SimpleKey}, which has no accessor for them. */
public final class SimpleKeys {

    public static final String ARGUMENTS_FIELD = "params";

    private static final @Nullable VarHandle ARGUMENTS = Probes.attempt(
            "the arguments of a SimpleKey",
            "hits on several arguments are slower, and their evicts clear other instances' caches",
            () -> MethodHandles.privateLookupIn(SimpleKey.class, MethodHandles.lookup())
                    .findVarHandle(SimpleKey.class, ARGUMENTS_FIELD, Object[].class));

    private SimpleKeys() {}

    public static boolean areReadable() {
        return ARGUMENTS != null;
    }

    /** A {@code SimpleKey} keeps its hash code, so only its arguments show that one of them was changed. */
    public static boolean showsChanges(Object key) {
        return areReadable() || !(key instanceof SimpleKey);
    }

    /** The key's own array, which must not be changed, or null if it cannot be read. */
    public static @Nullable Object @Nullable [] argumentsOf(SimpleKey key) {
        return ARGUMENTS == null ? null : (Object[]) ARGUMENTS.get(key);
    }
}

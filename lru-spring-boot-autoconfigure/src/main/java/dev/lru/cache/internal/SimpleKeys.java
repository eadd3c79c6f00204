package dev.lru.cache.internal;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/** Reads the arguments inside Spring's {@link SimpleKey}, which has no accessor for them. */
public final class SimpleKeys {

    public static final Field ARGUMENTS_FIELD =
            requireNonNull(ReflectionUtils.findField(SimpleKey.class, "params"), "SimpleKey has no field params");

    private static final VarHandle ARGUMENTS = open(ARGUMENTS_FIELD);

    private SimpleKeys() {}

    /** The key's own array, which must not be changed. */
    public static @Nullable Object[] argumentsOf(SimpleKey key) {
        return (Object[]) ARGUMENTS.get(key);
    }

    private static VarHandle open(Field field) {
        try {
            return MethodHandles.privateLookupIn(field.getDeclaringClass(), MethodHandles.lookup())
                    .unreflectVarHandle(field);
        } catch (IllegalAccessException closed) {
            throw new IllegalStateException("Spring's jars are automatic modules, which are open", closed);
        }
    }
}

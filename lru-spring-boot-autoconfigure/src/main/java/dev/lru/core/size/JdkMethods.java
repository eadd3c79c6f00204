package dev.lru.core.size;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Calls the JDK's own version of a method, as {@code super} would. An override may load, lie or throw. */
final class JdkMethods {

    /** By method name. Empty where the class has no override. */
    private static final ClassValue<Map<String, Optional<MethodHandle>>> SUPER_CALLS = new ClassValue<>() {
        @Override
        protected Map<String, Optional<MethodHandle>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private JdkMethods() {}

    /**
     * Calls a public method that has no parameters.
     *
     * @param plainCall calls the method of that name in the usual way
     * @throws IllegalStateException if there is an override, in a package that its module does not open
     */
    @SuppressWarnings("unchecked") // Both ways call the same method.
    static <T, R> R call(T object, String name, Function<T, R> plainCall) {
        Class<?> type = object.getClass();
        Optional<MethodHandle> superCall = Shapes.isJdk(type)
                ? Optional.empty()
                : SUPER_CALLS.get(type).computeIfAbsent(name, unused -> superCall(type, name));
        if (superCall.isEmpty()) {
            return plainCall.apply(object);
        }
        try {
            return (R) superCall.get().invoke(object);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static Optional<MethodHandle> superCall(Class<?> type, String name) {
        Class<?> heir = type;
        while (!Shapes.isJdk(heir.getSuperclass())) {
            heir = heir.getSuperclass();
        }
        try {
            if (Shapes.isJdk(type.getMethod(name).getDeclaringClass())) {
                return Optional.empty();
            }
            return Optional.of(MethodHandles.privateLookupIn(heir, MethodHandles.lookup())
                    .unreflectSpecial(heir.getSuperclass().getMethod(name), heir));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}

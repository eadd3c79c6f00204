package dev.lru.core.internal;

/** A class whose initialiser meets a stack overflow stays broken for good, so those of a call's path run at the start. */
public final class Classes {

    private Classes() {}

    public static void initialize(Class<?>... types) {
        for (Class<?> type : types) {
            try {
                Class.forName(type.getName(), true, type.getClassLoader());
            } catch (ClassNotFoundException notByName) {
                // A native image, which has initialised it already or will do so on first use.
            }
        }
    }
}

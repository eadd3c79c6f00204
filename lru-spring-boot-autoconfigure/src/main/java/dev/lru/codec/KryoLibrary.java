package dev.lru.codec;

import org.springframework.util.ClassUtils;

/** Knows whether the application has Kryo, without loading any class that needs Kryo. */
public final class KryoLibrary {

    public static final String ADVICE = "Add the dependency com.esotericsoftware:kryo:5.7.1.";

    public static final String CLASS_OF_VERSION_5 = "com.esotericsoftware.kryo.util.Pool";

    private KryoLibrary() {}

    public static boolean isPresent() {
        return ClassUtils.isPresent(CLASS_OF_VERSION_5, KryoLibrary.class.getClassLoader());
    }

    static void require() {
        if (!isPresent()) {
            throw new IllegalStateException(
                    "The cache settings 'copy' and 'shared' need Kryo 5, which is not on the class path. " + ADVICE);
        }
    }
}

package dev.lru.codec;

import org.springframework.util.ClassUtils;

/** Knows whether the application has Kryo, without loading any class that needs Kryo. */
public final class KryoLibrary {

    public static final String ADVICE = "Add the dependency com.esotericsoftware:kryo:5.7.1.";

    private KryoLibrary() {}

    /** Whether Kryo 5 is there. The class that is looked for is in no earlier version. */
    public static boolean isPresent() {
        return ClassUtils.isPresent("com.esotericsoftware.kryo.util.Pool", KryoLibrary.class.getClassLoader());
    }

    static void require() {
        if (!isPresent()) {
            throw new IllegalStateException(
                    "The cache settings 'copy' and 'shared' need Kryo 5, which is not on the class path. " + ADVICE);
        }
    }
}

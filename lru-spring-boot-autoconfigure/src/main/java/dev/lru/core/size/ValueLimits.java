package dev.lru.core.size;

import java.util.List;

/** Where the data of a value ends, for code outside this package that walks values too. */
public final class ValueLimits {

    private ValueLimits() {}

    public static boolean isJdk(Class<?> type) {
        return Shapes.isJdk(type);
    }

    /** Whether a value may point at such objects but never owns them, as with a logger, a session or a bean. */
    public static boolean isShared(Class<?> type) {
        return SharedObjects.includes(type) || BeanSign.of(type).marksABean(type);
    }

    /** Whether this is one of the JDK's wrappers of a collection, such as an unmodifiable list. */
    public static boolean isWrapper(Class<?> type) {
        return JdkCollections.isWrapper(type);
    }

    /** What the wrapper refers to, without running the code of the collection inside. */
    public static List<Object> insideOf(Object wrapper) {
        return SerialForm.referencesOf(wrapper);
    }
}

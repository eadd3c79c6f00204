package dev.lru.core.size;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Works out the shape of each class once, and remembers it without keeping any class loader alive. */
final class Shapes {

    // A shape left on a class that outlives this library, such as String, would pin the library's loader for ever.
    private static final Map<Class<?>, Shape> OF_LONGER_LIVED_CLASSES = new ConcurrentHashMap<>();

    private static final ClassValue<Shape> OF_OTHER_CLASSES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return inspect(type);
        }
    };

    private Shapes() {}

    static Shape of(Class<?> type) {
        Shape known = OF_LONGER_LIVED_CLASSES.get(type);
        if (known != null) {
            return known;
        }
        return outlivesThisLibrary(type)
                ? OF_LONGER_LIVED_CLASSES.computeIfAbsent(type, Shapes::inspect)
                : OF_OTHER_CLASSES.get(type);
    }

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    private static boolean outlivesThisLibrary(Class<?> type) {
        for (ClassLoader loader = Shapes.class.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader == type.getClassLoader()) {
                return true;
            }
        }
        return isJdk(type);
    }

    private static Shape inspect(Class<?> type) {
        if (type.isArray()) {
            return new Shape(0, List.of(), arrayContents(type.getComponentType()), false, BeanSign.NONE);
        }
        if (SharedObjects.includes(type)) {
            return Shape.SHARED;
        }
        List<Field> fields = new ArrayList<>();
        Class<?> level = type;
        for (; !isJdk(level); level = level.getSuperclass()) {
            for (Field field : HeapLayout.instanceFields(level)) {
                if (!field.getType().isPrimitive() && !SharedObjects.isHeldBy(field) && field.trySetAccessible()) {
                    fields.add(field);
                }
            }
        }
        Contents<Object> contents = JdkContents.of(type, level);
        boolean intrusive = contents != null && Intrusive.includes(level);
        return new Shape(HeapLayout.instance(type), List.copyOf(fields), contents, intrusive, BeanSign.of(type));
    }

    private static Contents<Object> arrayContents(Class<?> component) {
        int bytesEach = HeapLayout.slot(component);
        return (walk, array) -> {
            walk.addBytes(HeapLayout.array(Array.getLength(array), bytesEach));
            if (array instanceof Object[] elements) {
                walk.addElements(elements.length, true, index -> walk.add(elements[index]));
            }
        };
    }
}

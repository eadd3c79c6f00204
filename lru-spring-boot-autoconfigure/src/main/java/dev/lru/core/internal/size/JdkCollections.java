package dev.lru.core.internal.size;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's collections and maps, without ever running the code of one that might load lazily. */
final class JdkCollections {

    private static final Set<String> READING_METHODS = Set.of("size", "toArray", "iterator", "forEach", "entrySet");

    private static final List<String> WRAPPERS = List.of(
            "java.util.Collections$Unmodifiable",
            "java.util.Collections$Synchronized",
            "java.util.Collections$Checked",
            "java.util.Collections$SetFromMap");

    private JdkCollections() {}

    static @Nullable Contents<Object> of(Class<?> type, Class<?> jdkType) {
        if (type != jdkType && (Modifier.isAbstract(jdkType.getModifiers()) || overridesReading(type))) {
            return null;
        }
        IntToLongFunction structure = CollectionStructure.of(jdkType);
        Contents<Object> elements = (walk, container) -> addElements(walk, container, structure);
        if (WRAPPERS.stream().anyMatch(jdkType.getName()::startsWith)) {
            return (walk, wrapper) -> addWrapped(walk, wrapper, elements);
        }
        return elements;
    }

    private static boolean overridesReading(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .anyMatch(method -> READING_METHODS.contains(method.getName())
                        && !method.isBridge()
                        && !Shapes.isJdk(method.getDeclaringClass()));
    }

    /** Reading through a wrapper would load a lazy collection inside it, so this goes around the wrapper. */
    private static void addWrapped(Walk walk, Object wrapper, Contents<Object> elements) {
        for (Object inner : SerialForm.referencesOf(wrapper)) {
            if (isStandIn(inner)) {
                walk.addBytes(HeapLayout.object(2, 0));
                elements.addTo(walk, wrapper);
                return;
            }
            walk.add(inner);
        }
    }

    /** Collections such as {@code List.of()} serialize as a stand-in. They are the JDK's own, so safe to read. */
    private static boolean isStandIn(Object inner) {
        return inner.getClass().getPackageName().equals("java.util")
                && !(inner instanceof Collection || inner instanceof Map);
    }

    private static void addElements(Walk walk, Object container, IntToLongFunction structure) {
        if (container instanceof Map<?, ?> map && walk.admits(map.size())) {
            walk.addBytes(structure.applyAsLong(map.size()));
            map.forEach((key, value) -> {
                walk.add(key);
                walk.add(value);
            });
        } else if (container instanceof Collection<?> collection && walk.admits(collection.size())) {
            Object[] elements = collection.toArray();
            walk.addBytes(structure.applyAsLong(elements.length));
            walk.addAll(elements);
        }
    }
}

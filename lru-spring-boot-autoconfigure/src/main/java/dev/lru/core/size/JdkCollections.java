package dev.lru.core.size;

import static dev.lru.core.size.JdkMethods.call;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.RandomAccess;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's collections and maps, without ever running the code of one that might load lazily. */
final class JdkCollections {

    private static final List<String> WRAPPERS = List.of(
            "java.util.Collections$Unmodifiable",
            "java.util.Collections$Synchronized",
            "java.util.Collections$Checked",
            "java.util.Collections$SetFromMap");

    private JdkCollections() {}

    static @Nullable Contents<Object> of(Class<?> type, Class<?> jdkType) {
        if (type != jdkType && Modifier.isAbstract(jdkType.getModifiers())) {
            return null;
        }
        IntToLongFunction structure = CollectionStructure.of(jdkType);
        Contents<Object> elements = (walk, container) -> addElements(walk, container, structure);
        // A view, such as a subList, is not serializable and keeps its whole source alive. Properties hide their
        // defaults.
        if (!Serializable.class.isAssignableFrom(jdkType) || jdkType == Properties.class) {
            return JdkContents.hiding(elements);
        }
        return isWrapper(jdkType) ? (walk, wrapper) -> addWrapped(walk, wrapper, elements) : elements;
    }

    static boolean isWrapper(Class<?> jdkType) {
        return !Map.Entry.class.isAssignableFrom(jdkType) && WRAPPERS.stream().anyMatch(jdkType.getName()::startsWith);
    }

    /** Reading through a wrapper would load a lazy collection inside it, so this goes around the wrapper. */
    private static void addWrapped(Walk walk, Object wrapper, Contents<Object> elements) {
        for (Object inner : walk.serialReferencesOf(wrapper)) {
            if (isSerialProxy(inner)) {
                walk.addBytes(HeapLayout.object(2, 0));
                elements.addTo(walk, wrapper);
                return;
            }
            walk.add(inner);
        }
    }

    /** Collections such as {@code List.of()} serialize as another object. They are the JDK's own, so safe to read. */
    private static boolean isSerialProxy(Object inner) {
        return inner.getClass().getPackageName().equals("java.util")
                && !(inner instanceof Collection || inner instanceof Map);
    }

    private static void addElements(Walk walk, Object container, IntToLongFunction structure) {
        int size = container instanceof Map<?, ?> map
                ? call(map, "size", Map::size)
                : call((Collection<?>) container, "size", Collection::size);
        walk.expect(size);
        walk.addBytes(structure.applyAsLong(size));
        if (container instanceof Map<?, ?> map) {
            Iterator<? extends Map.Entry<?, ?>> entries =
                    call(map, "entrySet", Map::entrySet).iterator();
            walk.addElements(size, false, new Cursor<Map.Entry<?, ?>>(entries, entry -> {
                walk.add(entry.getKey());
                walk.add(entry.getValue());
            }));
        } else if (container instanceof List<?> list && list instanceof RandomAccess && Shapes.isJdk(list.getClass())) {
            walk.addElements(size, true, index -> walk.add(list.get(index)));
        } else {
            walk.addElements(size, false, new Cursor<Object>(iterator((Collection<?>) container), walk::add));
        }
    }

    private static Iterator<?> iterator(Collection<?> collection) {
        // The iterators of these two call methods that a subclass may have overridden. Their spliterators do not.
        if (collection instanceof LinkedList || collection instanceof ArrayDeque) {
            Spliterator<?> elements = call(collection, "spliterator", Collection::spliterator);
            return Spliterators.iterator(elements);
        }
        return call(collection, "iterator", Collection::iterator);
    }

    /** Moves an iterator on to each index that is asked for. A concurrent collection may have shrunk meanwhile. */
    private static final class Cursor<T> implements IntConsumer {
        private final Iterator<? extends T> iterator;
        private final Consumer<T> action;
        private int position;

        Cursor(Iterator<? extends T> iterator, Consumer<T> action) {
            this.iterator = iterator;
            this.action = action;
        }

        @Override
        public void accept(int index) {
            while (position <= index && iterator.hasNext()) {
                T element = iterator.next();
                if (position++ == index) {
                    action.accept(element);
                }
            }
        }
    }
}

package dev.lru.core.size;

import static dev.lru.core.size.HeapLayout.instance;
import static dev.lru.core.size.HeapLayout.object;
import static dev.lru.core.size.HeapLayout.references;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntToLongFunction;

/** The bytes that a JDK collection of a given size spends on its own arrays and nodes. */
final class CollectionStructure {

    private static final long HASH_NODE = object(3, Integer.BYTES);
    private static final long LINKED_HASH_NODE = object(5, Integer.BYTES);
    private static final long TREE_NODE = object(5, 1);
    private static final long VIEW = object(1, 0);
    private static final long LINK = object(3, 0);

    private CollectionStructure() {}

    static IntToLongFunction of(Class<?> type) {
        IntToLongFunction storage = storage(type);
        // Once a map has been iterated, as weighing does, it keeps the view. Only the immutable ones do not.
        boolean keepsView =
                Map.class.isAssignableFrom(type) && !type.getName().startsWith("java.util.ImmutableCollections");
        return keepsView ? size -> VIEW + storage.applyAsLong(size) : storage;
    }

    private static IntToLongFunction storage(Class<?> type) {
        return switch (type.getName()) {
            case "java.util.ArrayList", "java.util.Vector", "java.util.Stack", "java.util.PriorityQueue" ->
                size -> grownArray(size, 10);
            case "java.util.ArrayDeque" -> size -> grownArray(size, 17);
            case "java.util.LinkedList", "java.util.concurrent.LinkedBlockingDeque" -> size -> size * LINK;
            case "java.util.concurrent.ConcurrentLinkedQueue",
                    "java.util.concurrent.ConcurrentLinkedDeque",
                    "java.util.concurrent.LinkedBlockingQueue" -> size -> size * LINK;
            case "java.util.LinkedHashMap" -> size -> hashed(size, LINKED_HASH_NODE);
            case "java.util.TreeMap" -> size -> size * TREE_NODE;
            case "java.util.concurrent.ConcurrentSkipListMap" -> size -> (size + 1) * LINK * 3 / 2;
            case "java.util.IdentityHashMap" -> size -> references(Math.max(64, powerOfTwo(3L * size)));
            case "java.util.EnumMap" -> HeapLayout::references;
            case "java.util.HashSet" -> backedBy(HashMap.class);
            case "java.util.LinkedHashSet" -> backedBy(LinkedHashMap.class);
            case "java.util.TreeSet" -> backedBy(TreeMap.class);
            case "java.util.concurrent.ConcurrentSkipListSet" -> backedBy(ConcurrentSkipListMap.class);
            case "java.util.concurrent.ConcurrentHashMap$KeySetView" -> backedBy(ConcurrentHashMap.class);
            case "java.util.HashMap$KeySet", "java.util.HashMap$Values" -> backedBy(HashMap.class);
            case "java.util.ImmutableCollections$SetN" -> size -> references(2L * size);
            case "java.util.ImmutableCollections$MapN" -> size -> references(4L * size);
            case "java.util.ImmutableCollections$List12",
                    "java.util.ImmutableCollections$Set12",
                    "java.util.ImmutableCollections$Map1",
                    "java.util.Collections$SingletonList",
                    "java.util.Collections$SingletonSet",
                    "java.util.Collections$SingletonMap",
                    "java.util.Collections$EmptyList",
                    "java.util.Collections$EmptySet",
                    "java.util.Collections$EmptyMap",
                    "java.util.Collections$CopiesList",
                    "java.util.RegularEnumSet" -> size -> 0;
            default -> Map.class.isAssignableFrom(type) ? size -> hashed(size, HASH_NODE) : HeapLayout::references;
        };
    }

    private static IntToLongFunction backedBy(Class<?> mapType) {
        long map = instance(mapType);
        IntToLongFunction structure = of(mapType);
        return size -> map + structure.applyAsLong(size);
    }

    /** Spare room cannot be seen, so this is halfway between an exact copy and an array that grew by adding. */
    private static long grownArray(int size, int firstLength) {
        long grown = firstLength;
        while (grown < size) {
            grown += grown / 2;
        }
        return size == 0 ? references(0) : (references(size) + references(grown)) / 2;
    }

    private static long hashed(int size, long node) {
        return size == 0 ? 0 : size * node + references(Math.max(16, powerOfTwo((4L * size + 2) / 3)));
    }

    private static long powerOfTwo(long atLeast) {
        return Long.highestOneBit(2 * atLeast - 1);
    }
}

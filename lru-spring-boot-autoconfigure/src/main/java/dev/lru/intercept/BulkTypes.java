package dev.lru.intercept;

import dev.lru.annotation.EachKey;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The collections that a {@code @Cacheable} method with {@link EachKey} may declare, since the cache must make them. */
public final class BulkTypes {

    public static final String PARAMETER_FIX = "Make the parameter a Collection, List, Set or Iterable.";
    public static final String RESULT_FIX = "Declare the result as a Map, List, Set, Collection or Iterable.";

    private BulkTypes() {}

    /** Whether the method can be given a part of its elements. */
    public static boolean canPass(Class<?> type) {
        return Stream.of(ArrayList.class, LinkedHashSet.class, TreeSet.class, EnumSet.class)
                .anyMatch(type::isAssignableFrom);
    }

    /** Whether a result can be put together, in the order asked. */
    public static boolean canReturn(Class<?> type) {
        return Stream.of(LinkedHashMap.class, ArrayList.class, LinkedHashSet.class)
                .anyMatch(type::isAssignableFrom);
    }
}

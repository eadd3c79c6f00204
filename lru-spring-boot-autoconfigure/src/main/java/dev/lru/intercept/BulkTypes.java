package dev.lru.intercept;

import dev.lru.annotation.EachKey;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The parameters and results that a {@code @Cacheable} method with {@link EachKey} may declare. */
public final class BulkTypes {

    public static final String PARAMETER_FIX = "Make the parameter a Collection, List, Set or Iterable.";
    public static final String RESULT_FIX = "Declare the result as a Map, List, Set, Collection or Iterable.";
    public static final String ARRANGING_FIX =
            "Remove @EachKey to cache the whole result, or remove that parameter and page or sort in the caller.";

    // By name, since each of these libraries is optional.
    private static final Set<String> PAGING = Set.of(
            "org.springframework.data.domain.Pageable",
            "org.springframework.data.domain.Limit",
            "org.springframework.data.domain.ScrollPosition",
            "jakarta.data.Limit",
            "jakarta.data.page.PageRequest",
            "org.hibernate.query.Page",
            "org.hibernate.query.KeyedPage",
            "org.apache.ibatis.session.RowBounds");
    private static final Set<String> SORTING = Set.of(
            "org.springframework.data.domain.Sort",
            "org.springframework.data.domain.Sort$Order",
            "org.springframework.data.domain.Sort$Direction",
            "jakarta.data.Order",
            "jakarta.data.Sort",
            "org.hibernate.query.Order",
            "com.querydsl.core.types.OrderSpecifier",
            "java.util.Comparator");
    private static final Set<String> PAGES = Set.of(
            "org.springframework.data.domain.Slice",
            "org.springframework.data.domain.Window",
            "jakarta.data.page.Page");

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

    /**
     * Says what is wrong with a parameter that pages or sorts the whole result, or returns null if there is none. Where
     * each element's value is a page or a list, the parameter can page or sort that value, and is accepted.
     *
     * @param result the map or collection that the method gives
     */
    public static @Nullable String arrangingProblem(Method method, int eachKey, ResolvableType result) {
        Class<?> value = result.asMap().getGeneric(1).toClass();
        for (int position = 0; position < method.getParameterCount(); position++) {
            Class<?> type = contentOf(ResolvableType.forMethodParameter(method, position));
            if (position != eachKey
                    && ((isAny(type, PAGING) && !isAny(value, PAGES))
                            || (isAny(type, SORTING) && !Iterable.class.isAssignableFrom(value)))) {
                return "its " + type.getSimpleName() + " would apply only to the elements that are missing, and the"
                        + " cache returns values in the order asked.";
            }
        }
        return null;
    }

    private static Class<?> contentOf(ResolvableType type) {
        if (type.isArray()) {
            return type.getComponentType().toClass();
        }
        Class<?> raw = type.toClass();
        return raw == Optional.class || Collection.class.isAssignableFrom(raw)
                ? type.getGeneric().toClass()
                : raw;
    }

    private static boolean isAny(@Nullable Class<?> type, Set<String> names) {
        return type != null
                && (names.contains(type.getName())
                        || isAny(type.getSuperclass(), names)
                        || Stream.of(type.getInterfaces()).anyMatch(each -> isAny(each, names)));
    }
}

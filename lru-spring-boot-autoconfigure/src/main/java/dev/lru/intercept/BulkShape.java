package dev.lru.intercept;

import static java.util.Objects.requireNonNullElse;

import dev.lru.annotation.EachKey;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ObjectUtils;

/** How a method with {@link EachKey} takes its elements and returns their values. */
final class BulkShape {

    final int position;

    /** Whether the result holds a value twice for an element that was asked for twice. Only the method can tell. */
    volatile @Nullable Boolean repeatsDuplicates;

    /** Whether its map holds an element that has no row. Only the method can tell. */
    volatile boolean listsAbsent;

    private final Class<?> parameterType;
    private final Class<?> resultType;
    private final boolean optionalValues;
    private final org.springframework.expression.@Nullable Expression keyOfResult;
    private final EvaluationContext context = new StandardEvaluationContext();

    private BulkShape(Method method, int position, EachKey annotation) {
        this.position = position;
        parameterType = method.getParameterTypes()[position];
        ResolvableType result = ResolvableType.forMethodParameter(new MethodParameter(method, -1));
        Returns returns = Returns.of(method);
        if (Plan.returnsMany(method)) {
            result = ResolvableType.forClass(List.class);
        } else if (returns == Returns.FUTURE
                || (returns == Returns.REACTIVE && !KotlinDetector.isSuspendingFunction(method))) {
            result = result.getGeneric();
        }
        resultType = result.toClass();
        optionalValues = result.asMap().getGeneric(1).toClass() == Optional.class;
        listsAbsent = optionalValues;
        keyOfResult =
                annotation.value().isBlank() ? null : new SpelExpressionParser().parseExpression(annotation.value());
    }

    /** Null if the method has no such parameter, here or where it is declared. */
    static @Nullable BulkShape of(Method method) {
        for (MethodParameter parameter : new AnnotatedMethod(method).getMethodParameters()) {
            EachKey annotation = parameter.getParameterAnnotation(EachKey.class);
            if (annotation != null) {
                return new BulkShape(method, parameter.getParameterIndex(), annotation);
            }
        }
        return null;
    }

    /** Whether the call has elements to cache. Only the method knows what to make of none, or of a null. */
    boolean splits(@Nullable Object[] args) {
        return args[position] instanceof Iterable<?> elements
                && elements.iterator().hasNext();
    }

    boolean returnsMap() {
        return Map.class.isAssignableFrom(resultType);
    }

    /** The parameter's value for a call with only these elements. */
    Collection<@Nullable Object> argumentOf(List<@Nullable Object> elements, Object original) {
        Collection<@Nullable Object> argument = original instanceof SortedSet<?> sorted
                ? new TreeSet<>(comparatorOf(sorted))
                : original instanceof Set && parameterType.isAssignableFrom(LinkedHashSet.class)
                        ? new LinkedHashSet<>()
                        : collectionOf(parameterType, elements);
        argument.addAll(elements);
        return argument;
    }

    /** The result's values by the element that each belongs to. A collection may have several for one. */
    Map<@Nullable Object, List<@Nullable Object>> split(@Nullable Object result) {
        Map<@Nullable Object, List<@Nullable Object>> values = new LinkedHashMap<>();
        if (result instanceof Map<?, ?> map) {
            map.forEach((element, value) -> {
                Object unwrapped = optionalValues ? ObjectUtils.unwrapOptional(value) : value;
                listsAbsent = listsAbsent || unwrapped == null;
                values.put(element, Collections.singletonList(unwrapped));
            });
        } else if (result instanceof Iterable<?> all && keyOfResult != null) {
            for (Object value : all) {
                listsAbsent = listsAbsent || value == null;
                if (value != null) {
                    values.computeIfAbsent(keyOfResult.getValue(context, value), absent -> new ArrayList<>(1))
                            .add(value);
                }
            }
        }
        return values;
    }

    /** Whether the result is of a kind that {@link #split} can read. */
    boolean canSplit(@Nullable Object result) {
        return result instanceof Map || (result instanceof Iterable && keyOfResult != null);
    }

    /** Puts a result together, one value at a time. */
    final class Builder {

        private final @Nullable Map<@Nullable Object, @Nullable Object> map;
        private final List<@Nullable Object> list;

        Builder(int size) {
            map = !returnsMap()
                    ? null
                    : resultType.isAssignableFrom(LinkedHashMap.class)
                            ? new LinkedHashMap<>(2 * size)
                            : CollectionFactory.createMap(resultType, size);
            list = map == null ? new ArrayList<>(size) : List.of();
        }

        void add(@Nullable Object element, @Nullable Object value) {
            if (value == null && !listsAbsent) {
                return;
            }
            if (map != null) {
                map.put(element, optionalValues ? Optional.ofNullable(value) : value);
            } else {
                list.add(value);
            }
        }

        Object build() {
            if (map != null || resultType.isInstance(list)) {
                return requireNonNullElse(map, list);
            }
            Collection<@Nullable Object> collection = collectionOf(resultType, list);
            collection.addAll(list);
            return collection;
        }
    }

    private static Collection<@Nullable Object> collectionOf(Class<?> type, List<@Nullable Object> content) {
        if (type.isAssignableFrom(ArrayList.class)) {
            return new ArrayList<>(content.size());
        }
        Class<?> elementType =
                !content.isEmpty() && content.get(0) instanceof Enum<?> constant ? constant.getDeclaringClass() : null;
        return CollectionFactory.createCollection(type, elementType, content.size());
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Comparator<@Nullable Object> comparatorOf(SortedSet<?> sorted) {
        return (Comparator<@Nullable Object>) sorted.comparator();
    }
}

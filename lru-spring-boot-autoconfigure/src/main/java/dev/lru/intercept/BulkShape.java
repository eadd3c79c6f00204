package dev.lru.intercept;

import dev.lru.annotation.EachKey;
import dev.lru.intercept.Operation.Kind;
import dev.lru.intercept.expression.CallFunctions;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ObjectUtils;

/** How a method with {@link EachKey} takes its elements and returns their values. */
final class BulkShape {

    final int position;

    /** Whether the result holds a value twice for an element that is asked for twice. Null until the method has shown. */
    volatile @Nullable Boolean repeatsDuplicates;

    /** Whether the result holds a null for an element that has no row. Null until the method has shown. */
    volatile @Nullable Boolean listsAbsent;

    private final Method method;
    private final Class<?> resultType;
    private final boolean returnsMap;
    private final boolean optionalValues;
    private final @Nullable SpelExpression keyOfResult;
    private final EvaluationContext context = new StandardEvaluationContext();

    /** A method that saves objects returns the saved ones, and each then stands for its own element. */
    private final boolean returnsElements;

    /** The evicts that are the same for every element, and so are due even if there is none. */
    private final Set<Operation> wholeCallEvicts;

    private BulkShape(
            MethodParameter parameter, EachKey annotation, Method implemented, Class<?> type, List<Operation> all) {
        method = implemented;
        position = parameter.getParameterIndex();
        keyOfResult = annotation.value().isBlank() ? null : new SpelExpressionParser().parseRaw(annotation.value());
        ResolvableType result = contentOfResult((Method) parameter.getExecutable(), type);
        resultType = result.toClass();
        returnsMap = Map.class.isAssignableFrom(resultType) || (resultType == Object.class && keyOfResult == null);
        optionalValues = result.asMap().getGeneric(1).toClass() == Optional.class;
        boolean reads = all.stream().anyMatch(operation -> operation.kind() == Kind.CACHEABLE);
        boolean puts = all.stream().anyMatch(operation -> operation.kind() == Kind.PUT);
        returnsElements = keyOfResult == null && puts && !reads;
        wholeCallEvicts = evictsWithoutElements(all);
        // A map or a set holds nothing twice, and a stream holds no null.
        repeatsDuplicates = (returnsMap || Set.class.isAssignableFrom(resultType)) ? Boolean.TRUE : null;
        listsAbsent = Plan.returnsMany(method) ? Boolean.FALSE : null;

        Class<?> given = parameter.getParameterType();
        require(
                reads ? BulkTypes.canPass(given) : given == Iterable.class || Collection.class.isAssignableFrom(given),
                "takes a " + given.getSimpleName() + ". " + BulkTypes.PARAMETER_FIX);
        require(
                !reads || BulkTypes.canReturn(resultType),
                "returns a " + resultType.getSimpleName() + ". " + BulkTypes.RESULT_FIX);
        require(
                !reads || returnsMap || keyOfResult != null,
                "does not say which key each value has. Name the property, as in @EachKey(\"id\"), or return a Map.");
        String arranging = reads ? BulkTypes.arrangingProblem(implemented, position, result) : null;
        require(arranging == null, arranging + " " + BulkTypes.ARRANGING_FIX);
    }

    /**
     * Null if the method has no such parameter.
     *
     * @param methods its declarations, beginning with the one that names the parameters
     */
    static @Nullable BulkShape of(List<Method> methods, Class<?> targetClass, List<Operation> operations) {
        for (Method method : methods) {
            for (MethodParameter parameter : new AnnotatedMethod(method).getMethodParameters()) {
                EachKey annotation = parameter.getParameterAnnotation(EachKey.class);
                if (annotation != null) {
                    return new BulkShape(parameter, annotation, methods.get(0), targetClass, operations);
                }
            }
        }
        return null;
    }

    private static ResolvableType contentOfResult(Method method, Class<?> targetClass) {
        if (Plan.returnsMany(method)) {
            return ResolvableType.forClass(List.class);
        }
        ResolvableType result = ResolvableType.forMethodReturnType(method, targetClass);
        Returns returns = Returns.of(method);
        return returns == Returns.FUTURE
                        || (returns == Returns.REACTIVE && !KotlinDetector.isSuspendingFunction(method))
                ? result.getGeneric()
                : result;
    }

    private Set<Operation> evictsWithoutElements(List<Operation> operations) {
        Set<String> ofElement = new HashSet<>(Set.of("args"));
        CallFunctions.variables(method).forEach((name, at) -> {
            if (at == position) {
                ofElement.add("#" + name);
            }
        });
        if (returnsMap || keyOfResult != null || returnsElements) {
            ofElement.add("#result");
        }
        return operations.stream()
                .filter(Operation::evicts)
                .filter(evict -> evict.key() == null || !evict.spring().getKey().isBlank())
                .filter(evict -> !Expression.mentions(evict.spring().getKey(), ofElement)
                        && !Expression.mentions(evict.spring().getCondition(), ofElement))
                .collect(Collectors.toSet());
    }

    /** The start-up checks say the same, unless they are off. */
    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalStateException("'" + method + "' has @EachKey, and " + problem);
        }
    }

    /** An {@code Iterable} may give its elements only once, so the argument becomes a list of them. */
    @Nullable
    Object[] takeElements(@Nullable Object[] args) {
        if (args[position] instanceof Iterable<?> once && !(once instanceof Collection)) {
            List<@Nullable Object> elements = new ArrayList<>();
            once.forEach(elements::add);
            args[position] = elements;
        }
        return args[position] instanceof Collection<?> elements ? elements.toArray() : new Object[0];
    }

    /** The steps of a call that has no element. */
    Step[] withoutElements(Step[] steps) {
        return Arrays.stream(steps)
                .filter(step -> wholeCallEvicts.contains(step.operation))
                .toArray(Step[]::new);
    }

    /** The parameter's value for a call with only these elements. */
    static Collection<@Nullable Object> argumentOf(List<@Nullable Object> elements, Object original) {
        if (!(original instanceof Set)) {
            return elements;
        }
        Collection<@Nullable Object> set = CollectionFactory.createApproximateCollection(original, elements.size());
        set.addAll(elements);
        return set;
    }

    /**
     * The result's values by the element that each belongs to, or null if it does not say. A collection may have several
     * for one.
     */
    @Nullable
    Map<@Nullable Object, List<@Nullable Object>> split(@Nullable Object result) {
        Map<@Nullable Object, List<@Nullable Object>> values = new LinkedHashMap<>();
        if (result instanceof Map<?, ?> map) {
            map.forEach((element, value) -> values.put(
                    element, Collections.singletonList(optionalValues ? ObjectUtils.unwrapOptional(value) : value)));
        } else if (result instanceof Iterable<?> all && (keyOfResult != null || returnsElements)) {
            for (Object value : all) {
                if (value != null) {
                    Object element = keyOfResult == null ? value : keyOfResult.getValue(context, value);
                    values.computeIfAbsent(element, absent -> new ArrayList<>(1))
                            .add(value);
                }
            }
        } else {
            return null;
        }
        return values;
    }

    /** The result of a call with these elements, from the values that the method gave for each of them once. */
    Object inOrderOf(Collection<?> elements, Map<@Nullable Object, List<@Nullable Object>> values) {
        Builder result = new Builder(elements.size());
        Map<@Nullable Object, List<@Nullable Object>> unasked = new LinkedHashMap<>(values);
        for (Object element : Boolean.TRUE.equals(repeatsDuplicates) ? elements : new LinkedHashSet<>(elements)) {
            unasked.remove(element);
            values.getOrDefault(element, Collections.singletonList(null)).forEach(value -> result.add(element, value));
        }
        unasked.forEach((element, own) -> own.forEach(value -> result.add(element, value)));
        return result.build();
    }

    /** Learns from a result that has no value for some element. */
    void learnAbsence(@Nullable Object result, boolean mapsElement) {
        boolean listed = mapsElement;
        if (result instanceof Iterable<?> all) {
            for (Object value : all) {
                listed |= value == null;
            }
        }
        listsAbsent = listed;
    }

    /** Puts a result together, one value at a time. */
    final class Builder {

        private final @Nullable Map<@Nullable Object, @Nullable Object> map;
        private final Collection<@Nullable Object> collection;

        Builder(int size) {
            map = returnsMap ? new LinkedHashMap<>(2 * size) : null;
            collection = returnsMap
                    ? List.of()
                    : resultType.isAssignableFrom(ArrayList.class)
                            ? new ArrayList<>(size)
                            : new LinkedHashSet<>(2 * size);
        }

        void add(@Nullable Object element, @Nullable Object value) {
            if (value == null && !Boolean.TRUE.equals(listsAbsent)) {
                return;
            }
            if (map != null) {
                map.put(element, optionalValues ? Optional.ofNullable(value) : value);
            } else {
                collection.add(value);
            }
        }

        boolean isEmpty() {
            return map != null ? map.isEmpty() : collection.isEmpty();
        }

        Object build() {
            return map != null ? map : collection;
        }
    }
}

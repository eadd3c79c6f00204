package dev.lru.audit;

import dev.lru.intercept.BulkTypes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ResolvableType;
import org.springframework.util.StringUtils;

/** Finds an {@code @EachKey} whose argument, or whose method's result, cannot be split into entries. */
final class BulkCheck {

    private BulkCheck() {}

    static List<Finding> check(CachedMethod cached) {
        if (!cached.isBulk() || cached.operations().isEmpty()) {
            return List.of();
        }
        if (cached.eachKeys().size() > 1) {
            return wrong(cached, "@EachKey is on more than one parameter.", "Keep it on one.");
        }
        int position = cached.eachKeys().keySet().iterator().next();
        Class<?> parameter = cached.declaredType(position).toClass();
        if (!isCollection(parameter)) {
            return wrong(
                    cached,
                    "@EachKey is on a " + parameter.getSimpleName() + ", which is not a collection.",
                    BulkTypes.PARAMETER_FIX);
        }
        if (reads(cached) && !BulkTypes.canPass(parameter)) {
            return wrong(
                    cached,
                    "the cache cannot make a " + parameter.getSimpleName() + " of the missing elements.",
                    BulkTypes.PARAMETER_FIX);
        }
        String arranging = reads(cached)
                ? BulkTypes.arrangingProblem(cached.method(), position, Types.contentOf(cached.returnType()))
                : null;
        if (arranging != null) {
            return wrong(cached, arranging, BulkTypes.ARRANGING_FIX);
        }
        String resultKey = cached.eachKeys().values().iterator().next().value();
        return cached.stores()
                ? checkResult(cached, KeyType.of(cached.parameterTypes().get(position)), resultKey)
                : List.of();
    }

    private static List<Finding> checkResult(CachedMethod cached, KeyType element, String resultKey) {
        Class<?> returned = cached.returnType().toClass();
        ResolvableType result = Types.contentOf(cached.returnType());
        if (reads(cached)
                && (Map.class.isAssignableFrom(result.toClass()) || isCollection(result.toClass()))
                && !BulkTypes.canReturn(result.toClass())) {
            return wrong(
                    cached,
                    "the cache cannot make a " + result.toClass().getSimpleName() + " in the order asked.",
                    BulkTypes.RESULT_FIX);
        }
        if (returned != Optional.class && Map.class.isAssignableFrom(result.toClass())) {
            return checkMatch(
                    cached, element, KeyType.of(result.asMap().getGeneric(0)), "the keys of the returned Map");
        }
        if (returned == Optional.class || !isCollection(result.toClass())) {
            return result.toClass() == Object.class
                    ? List.of()
                    : wrong(
                            cached,
                            "its result, a " + returned.getSimpleName()
                                    + ", cannot be split into one value for each key.",
                            "Return a Map or a collection, directly or in a CompletableFuture or Mono, or a Flux.");
        }
        if (!StringUtils.hasText(resultKey)) {
            // A method that saves its elements returns them.
            if (!reads(cached) && element.canEqual(KeyType.of(cached.valueType()))) {
                return List.of();
            }
            return wrong(
                    cached,
                    "it returns a collection, and @EachKey does not say which key each value has.",
                    "Name the property, as in @EachKey(\"id\"), or return a Map.");
        }
        return checkResultKey(cached, element, resultKey);
    }

    private static List<Finding> checkResultKey(CachedMethod cached, KeyType element, String resultKey) {
        String subject = ExpressionCheck.subject("@EachKey", resultKey);
        ExpressionCheck check = new ExpressionCheck(cached, false);
        SyntaxTree tree = check.parse(subject, resultKey);
        if (tree == null) {
            return check.findings();
        }
        Class<?> value = Types.boxed(cached.valueType());
        // A subclass might have the property.
        boolean lacksProperty = Types.isFinal(value)
                && tree.rootProperty()
                        .filter(name -> ExpressionTypes.property(value, name).equals(ResolvableType.NONE))
                        .isPresent();
        if (lacksProperty || !tree.variablesRead().isEmpty()) {
            return wrong(
                    cached,
                    subject + " names no property of " + value.getSimpleName() + ".",
                    "It is evaluated on each returned value. Name a property without #, as in @EachKey(\"id\").");
        }
        return checkMatch(cached, element, ExpressionTypes.of(cached, resultKey, cached.valueType()), subject);
    }

    private static List<Finding> checkMatch(CachedMethod cached, KeyType element, KeyType given, String source) {
        return element.canEqual(given)
                ? List.of()
                : wrong(
                        cached,
                        "its elements are of type " + element.describe() + ", and " + source + " of type "
                                + given.describe() + ", so no value ever belongs to a key.",
                        "Give both the same type.");
    }

    private static boolean reads(CachedMethod cached) {
        return cached.operations().stream().anyMatch(CacheableOperation.class::isInstance);
    }

    /** Any other Iterable, such as a Page, has more to it than its elements, and cannot be put together again. */
    private static boolean isCollection(Class<?> type) {
        return type == Iterable.class || Collection.class.isAssignableFrom(type);
    }

    private static List<Finding> wrong(CachedMethod cached, String problem, String fix) {
        return List.of(
                Finding.Kind.EACH_KEY.at(cached, problem, fix, cached.bean().showsAllAnnotations()));
    }
}

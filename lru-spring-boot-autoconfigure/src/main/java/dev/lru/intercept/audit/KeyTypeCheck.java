package dev.lru.intercept.audit;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.expression.ExpressionException;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Finds keys that are compared by identity, so that an equal argument never finds its entry. */
final class KeyTypeCheck {

    /** Each value of these has one instance. */
    private static final Set<Class<?>> CANONICAL = Set.of(Object.class, Class.class, Currency.class, Thread.class);

    private KeyTypeCheck() {}

    static List<Finding> checkDefaultKey(CachedMethod cached) {
        return cached.parameterTypes().stream()
                .flatMap(type -> check(cached, "the default key", elementOf(type)).stream())
                .toList();
    }

    static List<Finding> checkExpression(CachedMethod cached, String key) {
        List<List<String>> paths;
        try {
            paths = cached.isOneParameter(key) ? List.of(List.of(key.substring(1))) : new SyntaxTree(key).keyPaths();
        } catch (ExpressionException | IllegalStateException reportedByExpressionCheck) {
            return List.of();
        }
        return paths.stream()
                .flatMap(path -> check(cached, ExpressionCheck.subject("key", key), typeOf(cached, path)).stream())
                .toList();
    }

    /** The default key compares arrays by their elements. */
    private static ResolvableType elementOf(ResolvableType type) {
        return type.isArray() ? elementOf(type.getComponentType()) : type;
    }

    private static ResolvableType typeOf(CachedMethod cached, List<String> path) {
        List<ResolvableType> parameters = cached.parameterTypes();
        int position = cached.variables().getOrDefault(path.get(0), parameters.size());
        ResolvableType type = position < parameters.size() ? parameters.get(position) : ResolvableType.NONE;
        for (String property : path.subList(1, path.size())) {
            Class<?> owner = type.toClass();
            type = Stream.of("get" + StringUtils.capitalize(property), property)
                    .map(name -> ReflectionUtils.findMethod(owner, name))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(getter -> ResolvableType.forMethodReturnType(getter, owner))
                    .orElse(ResolvableType.NONE);
        }
        return type;
    }

    private static Optional<Finding> check(CachedMethod cached, String subject, ResolvableType type) {
        return withoutEquality(type, new HashSet<>())
                .map(
                        culprit -> Finding.warning(
                                cached.place(),
                                subject + " holds a " + culprit.getTypeName()
                                        + ", which lacks equals or hashCode, so only the same instance finds the entry again.",
                                culprit.isArray()
                                        ? "Use a List, or the default key, which compares arrays by their elements."
                                        : "Give it equals and hashCode, or set key to what identifies it, as in key = \"#p0.id\"."));
    }

    /** Looks into collections and records too, whose equality is that of their parts. */
    private static Optional<Class<?>> withoutEquality(ResolvableType type, Set<Class<?>> seen) {
        Class<?> raw = type.toClass();
        if (raw.isArray()) {
            return Optional.of(raw);
        }
        if (!seen.add(raw) || raw.isPrimitive() || CANONICAL.contains(raw)) {
            return Optional.empty();
        }
        if (Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw) || raw == Optional.class) {
            return Arrays.stream(type.getGenerics())
                    .flatMap(part -> withoutEquality(part, seen).stream())
                    .findFirst();
        }
        // The compiler's equals is final in a record; one that the author wrote seldom is.
        if (raw.isRecord()
                && Modifier.isFinal(
                        ClassUtils.getMethod(raw, "equals", Object.class).getModifiers())) {
            return Arrays.stream(raw.getRecordComponents())
                    .flatMap(
                            part -> withoutEquality(ResolvableType.forType(part.getGenericType(), type), seen).stream())
                    .findFirst();
        }
        boolean byIdentity = !Modifier.isAbstract(raw.getModifiers())
                && (ClassUtils.getMethod(raw, "equals", Object.class).getDeclaringClass() == Object.class
                        || ClassUtils.getMethod(raw, "hashCode").getDeclaringClass() == Object.class);
        return byIdentity ? Optional.of(raw) : Optional.empty();
    }
}

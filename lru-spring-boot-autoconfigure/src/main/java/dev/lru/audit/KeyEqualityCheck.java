package dev.lru.audit;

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
import java.util.regex.Pattern;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Finds keys that are compared by identity, so that an equal argument never finds its entry. */
final class KeyEqualityCheck {

    /** Each value of these types has one instance. */
    private static final Set<Class<?>> CANONICAL = Set.of(Object.class, Class.class, Currency.class, Thread.class);

    /** Interfaces for lambdas that may lack the annotation. */
    private static final Pattern LAMBDAS = Pattern.compile(
            "org\\.springframework\\.data\\.jpa\\.domain\\.\\w*Specification|kotlin\\.jvm\\.functions\\..*");

    private KeyEqualityCheck() {}

    static List<Finding> check(CacheUse use) {
        CachedMethod cached = use.cached();
        if (use.hasDefaultKey()) {
            return cached.parameterTypes().stream()
                    .flatMap(type -> check(cached, "the default key", elementOf(type)).stream())
                    .toList();
        }
        KeyType key = use.key();
        String subject = ExpressionCheck.subject("key", use.operation().getKey());
        return Objects.requireNonNullElse(key.parts(), List.of(key)).stream()
                .flatMap(part -> check(cached, subject, part.type()).stream())
                .toList();
    }

    /** The default key compares arrays by their elements. */
    private static ResolvableType elementOf(ResolvableType type) {
        return type.isArray() ? elementOf(type.getComponentType()) : type;
    }

    private static Optional<Finding> check(CachedMethod cached, String subject, ResolvableType type) {
        return withoutEquality(type, new HashSet<>())
                .map(culprit -> Finding.Kind.KEY_EQUALITY.warningAt(
                        cached,
                        subject + " holds a " + culprit.getTypeName()
                                + (culprit.isInterface()
                                        ? ", which as a lambda has no equals"
                                        : ", which lacks equals or hashCode")
                                + ", so only the same instance finds the entry again.",
                        fix(culprit)));
    }

    private static String fix(Class<?> culprit) {
        if (culprit.isInterface()) {
            return "Cache a method that takes the values from which it is built.";
        }
        return culprit.isArray()
                ? "Use a List, or the default key, which compares arrays by their elements."
                : "Give it equals and hashCode, or set key to what identifies it, as in key = \"#p0.id\".";
    }

    private static boolean isLambda(Class<?> type) {
        return type.isAnnotationPresent(FunctionalInterface.class)
                || LAMBDAS.matcher(type.getName()).matches();
    }

    /** Looks into collections and records too, whose equality is that of their parts. */
    private static Optional<Class<?>> withoutEquality(ResolvableType type, Set<Class<?>> seen) {
        Class<?> raw = type.toClass();
        if (raw.isArray() || isLambda(raw)) {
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
        // A record's generated equals is final. A handwritten equals seldom is.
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

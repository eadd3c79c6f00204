package dev.lru.intercept.audit;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Finds methods that read each other's entries: the default key holds the arguments, but not the method. */
final class CollisionCheck {

    /** What differs between two names for one lookup, such as {@code findById} and {@code getByIdOrThrow}. */
    private static final Pattern WORDING = Pattern.compile(
            "^(find|get|load|fetch|read|lookup|require|retrieve)(?=[A-Z]|$)|(Async|Optional|OrNull|OrThrow|OrFail)$");

    private record Reader(
            CachedMethod cached, CacheableOperation operation, List<Class<?>> key, ResolvableType value) {}

    private final Map<String, List<Reader>> readersByCache = new TreeMap<>();

    /** Takes an operation that has the default key. */
    void add(CachedMethod cached, CacheableOperation operation) {
        List<Class<?>> key = new ArrayList<>();
        for (ResolvableType parameter : cached.parameterTypes()) {
            key.add(boxed(parameter));
        }
        Reader reader = new Reader(cached, operation, key, valueType(cached));
        for (String cache : operation.getCacheNames()) {
            readersByCache.computeIfAbsent(cache, name -> new ArrayList<>()).add(reader);
        }
    }

    /** Reports each method once for a cache, with its worst partner, so that the report grows with the methods and not the pairs. */
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        readersByCache.forEach((cache, readers) -> {
            readers.sort(Comparator.comparing(reader -> reader.cached.place()));
            for (int i = 1; i < readers.size(); i++) {
                Reader later = readers.get(i);
                readers.subList(0, i).stream()
                        .filter(earlier -> collide(earlier, later))
                        .max(Comparator.comparing(earlier -> isCertain(earlier, later)))
                        .ifPresent(earlier -> findings.add(finding(cache, earlier, later)));
            }
        });
        return findings;
    }

    private static boolean collide(Reader one, Reader other) {
        if (one.key.size() != other.key.size()) {
            return false;
        }
        for (int i = 0; i < one.key.size(); i++) {
            if (!related(one.key.get(i), other.key.get(i))) {
                return false;
            }
        }
        String condition = one.operation.getCondition();
        String otherCondition = other.operation.getCondition();
        boolean splitByConditions =
                !condition.isEmpty() && !otherCondition.isEmpty() && !condition.equals(otherCondition);
        boolean oneLookup = one.cached.bean().type() == other.cached.bean().type()
                && subject(one).equals(subject(other))
                && mayBeEqual(one.value, other.value);
        boolean oneManager = one.operation.getCacheManager().equals(other.operation.getCacheManager());
        return oneManager && !splitByConditions && !oneLookup;
    }

    /** Without arguments there is one key, and each caller fails on the other's value. */
    private static boolean isCertain(Reader one, Reader other) {
        return one.key.isEmpty() && alwaysCaches(one) && alwaysCaches(other) && disjoint(one.value, other.value);
    }

    private static boolean alwaysCaches(Reader reader) {
        return reader.cached.annotated()
                && reader.cached.bean().exact()
                && reader.operation.getCondition().isEmpty()
                && reader.operation.getUnless().isEmpty();
    }

    private static Finding finding(String cache, Reader one, Reader other) {
        return new Finding(
                one.cached.place(),
                "its default key collides with that of " + other.cached.place() + " in the cache \"" + cache
                        + "\", so each returns what the other has cached"
                        + (one.key.isEmpty() ? "." : " for equal arguments."),
                "Give each method its own cache, or a key with the method's name, as in key = \""
                        + exampleKey(one.key.size()) + "\". To share entries on purpose, write the key out.",
                isCertain(one, other));
    }

    private static String exampleKey(int parameters) {
        return parameters == 0
                ? "#root.methodName"
                : IntStream.range(0, parameters)
                        .mapToObj(i -> "#p" + i)
                        .collect(Collectors.joining(", ", "{#root.methodName, ", "}"));
    }

    private static String subject(Reader reader) {
        return WORDING.matcher(reader.cached.method().getName()).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** The type of what Spring stores, which is the content of an Optional, a future or a publisher. */
    private static ResolvableType valueType(CachedMethod cached) {
        ResolvableType type = ResolvableType.forMethodReturnType(
                cached.method(), cached.bean().type());
        Class<?> raw = type.toClass();
        if (raw == Optional.class || raw == CompletableFuture.class) {
            return type.getGeneric();
        }
        ReactiveAdapter adapter = raw.getTypeParameters().length == 1 && !Collection.class.isAssignableFrom(raw)
                ? ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw)
                : null;
        if (adapter == null) {
            return type;
        }
        return adapter.isMultiValue()
                ? ResolvableType.forClassWithGenerics(List.class, type.getGeneric())
                : type.getGeneric();
    }

    private static boolean mayBeEqual(ResolvableType one, ResolvableType other) {
        return related(boxed(one), boxed(other)) && related(elementOf(one), elementOf(other));
    }

    private static Class<?> boxed(ResolvableType type) {
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    }

    /** Whether no value but null, or an empty collection, can have both types. */
    private static boolean disjoint(ResolvableType one, ResolvableType other) {
        return disjoint(boxed(one), boxed(other)) || disjoint(elementOf(one), elementOf(other));
    }

    private static boolean disjoint(Class<?> one, Class<?> other) {
        boolean oneClassCanBeBoth = (one.isInterface() && !Modifier.isFinal(other.getModifiers()))
                || (other.isInterface() && !Modifier.isFinal(one.getModifiers()));
        return !related(one, other) && !oneClassCanBeBoth;
    }

    /** Object for anything but an Iterable of a known type. */
    private static Class<?> elementOf(ResolvableType type) {
        return type.as(Iterable.class).getGeneric().toClass();
    }

    private static boolean related(Class<?> one, Class<?> other) {
        return one.isAssignableFrom(other) || other.isAssignableFrom(one);
    }
}

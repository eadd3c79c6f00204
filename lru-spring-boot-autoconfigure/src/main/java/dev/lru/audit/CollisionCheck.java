package dev.lru.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ResolvableType;

/** Finds methods that read each other's entries: a key holds the arguments, but not the method or the bean. */
final class CollisionCheck {

    /** What differs between two names for one lookup, such as {@code findById} and {@code getByIdOrThrow}. */
    private static final Pattern WORDING = Pattern.compile(
            "^(find|get|load|fetch|read|lookup|require|retrieve)(?=[A-Z]|$)|(Async|Optional|OrNull|OrThrow|OrFail)$");

    private static final Pattern READS_TARGET = Pattern.compile("(?<![#\\w])(target|getTarget)(Class)?\\b");

    private record Lookup(CacheUse use, KeyType key, ResolvableType value, Object origin) {

        static Lookup of(CacheUse use) {
            CachedMethod cached = use.cached();
            KeyType key = use.hasDefaultKey() ? KeyType.ofArguments(cached) : use.key();
            return new Lookup(use, key, cached.valueType(), cached.origin());
        }

        CachedMethod cached() {
            return use.cached();
        }

        CacheOperation operation() {
            return use.operation();
        }

        Class<?> bean() {
            return cached().bean().type();
        }
    }

    private final ClassFiles classFiles;

    CollisionCheck(ClassFiles classFiles) {
        this.classFiles = classFiles;
    }

    /** Reports each method once for a cache, with its worst partner, so that the report grows with the methods and not the pairs. */
    List<Finding> check(List<CacheUse> uses) {
        List<Finding> findings = new ArrayList<>();
        List<CacheUse> readers =
                uses.stream().filter(CollisionCheck::mayCollide).toList();
        for (List<CacheUse> ofOneCache : CacheUse.byCache(readers).values()) {
            if (ofOneCache.size() == 1) {
                continue;
            }
            List<Lookup> lookups = ofOneCache.stream()
                    .sorted(Comparator.comparing(use -> use.cached().place()))
                    .map(Lookup::of)
                    .toList();
            for (int i = 1; i < lookups.size(); i++) {
                Lookup later = lookups.get(i);
                lookups.subList(0, i).stream()
                        .filter(earlier -> collide(earlier, later))
                        .max(Comparator.comparing(earlier -> isCertain(earlier, later)))
                        .ifPresent(earlier -> findings.add(finding(earlier, later)));
            }
        }
        return findings;
    }

    private static boolean mayCollide(CacheUse use) {
        CacheOperation operation = use.operation();
        return operation instanceof CacheableOperation
                && (use.hasDefaultKey() || (use.hasKeyExpression() && !readsTarget(operation.getKey())));
    }

    private static boolean readsTarget(String expression) {
        return READS_TARGET.matcher(expression).find();
    }

    private boolean collide(Lookup one, Lookup other) {
        if (one.use.hasDefaultKey() != other.use.hasDefaultKey() || !one.key.overlaps(other.key)) {
            return false;
        }
        String condition = one.operation().getCondition();
        String otherCondition = other.operation().getCondition();
        if (!condition.isEmpty()
                && !otherCondition.isEmpty()
                && (!condition.equals(otherCondition) || readsTarget(condition))) {
            return false;
        }
        if (isInherited(one, other)) {
            return !one.value.toString().equals(other.value.toString())
                    || InheritedMethod.mayDiffer(one.cached(), other.cached(), classFiles);
        }
        // A key that is written out shares on purpose, unless it has the method's name to keep it apart.
        boolean meantToDiffer = one.use.hasDefaultKey() || (namesMethod(one) && namesMethod(other));
        boolean oneLookup = one.cached().isBulk()
                || other.cached().isBulk()
                || (one.bean() == other.bean() && subject(one).equals(subject(other)));
        return meantToDiffer && !(oneLookup && mayBeEqual(one.value, other.value));
    }

    private static boolean isInherited(Lookup one, Lookup other) {
        return one.bean() != other.bean() && one.origin.equals(other.origin);
    }

    private static boolean namesMethod(Lookup lookup) {
        return lookup.operation().getKey().contains("methodName");
    }

    /** With a constant key there is one entry, and each caller fails on the other's value. */
    private static boolean isCertain(Lookup one, Lookup other) {
        return one.key.constant()
                && other.key.constant()
                && alwaysCaches(one)
                && alwaysCaches(other)
                && disjoint(one.value, other.value);
    }

    private static boolean alwaysCaches(Lookup lookup) {
        return lookup.cached().isSurelyMeant()
                && lookup.operation().getCondition().isEmpty()
                && CachedMethod.unless(lookup.operation()).isEmpty();
    }

    private static Finding finding(Lookup one, Lookup other) {
        return Finding.Kind.COLLISION.at(
                one.cached(),
                (one.use.hasDefaultKey() ? "its default key" : "its key") + " collides with that of "
                        + other.cached().place() + " in the cache \"" + one.use.cacheName()
                        + "\", so each returns what the other has cached"
                        + (one.key.constant() ? "." : " for equal arguments."),
                fix(one, other),
                isCertain(one, other));
    }

    private static String fix(Lookup one, Lookup other) {
        if (!one.cached().method().getName().equals(other.cached().method().getName())) {
            return "Give each method its own cache, or a key with the method's name, as in "
                    + exampleKey(one, "#root.methodName") + ". To share entries on purpose, write the key out.";
        }
        // Behind an interface, the target class may be the same for all beans, as for Spring Data's repositories.
        if (one.bean() == other.bean()
                || one.bean().isInterface()
                || other.bean().isInterface()) {
            return isInherited(one, other)
                    ? "Declare the method again in each interface, with a cache of its own."
                    : "Give each method its own cache.";
        }
        return "Give each bean its own cache, or a key with the bean's class, as in "
                + exampleKey(one, "#root.targetClass.name", "#root.methodName") + ".";
    }

    private static String exampleKey(Lookup lookup, String... first) {
        List<String> parts = new ArrayList<>(List.of(first));
        for (int i = 0; i < lookup.cached().parameterTypes().size(); i++) {
            parts.add("#p" + i);
        }
        return ExpressionCheck.subject("key", parts.size() == 1 ? parts.get(0) : "{" + String.join(", ", parts) + "}");
    }

    private static String subject(Lookup lookup) {
        return WORDING.matcher(lookup.cached().method().getName())
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    private static boolean mayBeEqual(ResolvableType one, ResolvableType other) {
        return Types.related(Types.boxed(one), Types.boxed(other)) && Types.related(element(one), element(other));
    }

    /** Whether no value but null, or an empty collection, can have both types. */
    private static boolean disjoint(ResolvableType one, ResolvableType other) {
        return Types.disjoint(Types.boxed(one), Types.boxed(other)) || Types.disjoint(element(one), element(other));
    }

    private static Class<?> element(ResolvableType type) {
        return Types.elementOf(type).toClass();
    }
}

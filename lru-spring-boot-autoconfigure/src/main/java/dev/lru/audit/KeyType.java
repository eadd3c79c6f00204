package dev.lru.audit;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.core.ResolvableType;

/**
 * What is known of a key before any call.
 *
 * @param parts the elements of a list or of a {@code SimpleKey}, where they are known
 * @param prefix what the key's text is known to start with
 * @param constant whether the prefix is the whole key
 */
record KeyType(ResolvableType type, @Nullable List<KeyType> parts, String prefix, boolean constant) {

    static final KeyType UNKNOWN = of(ResolvableType.NONE);

    static KeyType of(ResolvableType type) {
        return new KeyType(type, null, "", false);
    }

    static KeyType ofConstant(Object value) {
        return new KeyType(ResolvableType.forClass(value.getClass()), null, value.toString(), true);
    }

    static KeyType text(String prefix) {
        return new KeyType(ResolvableType.forClass(String.class), null, prefix, false);
    }

    static KeyType composite(Class<?> type, List<KeyType> parts) {
        return new KeyType(
                ResolvableType.forClass(type), parts, "", parts.stream().allMatch(KeyType::constant));
    }

    static KeyType ofArguments(CachedMethod cached) {
        return composite(
                SimpleKey.class,
                cached.parameterTypes().stream().map(KeyType::of).toList());
    }

    /** The key that {@code SimpleKeyGenerator} makes. */
    static KeyType byDefault(CachedMethod cached) {
        List<ResolvableType> types = cached.parameterTypes();
        if (cached.method().isVarArgs()) {
            return UNKNOWN;
        }
        return types.size() == 1 && !types.get(0).isArray() ? of(types.get(0)) : ofArguments(cached);
    }

    Class<?> boxed() {
        return Types.boxed(type);
    }

    /** False only if no two such keys can ever be equal. */
    boolean canEqual(KeyType other) {
        return matches(other, Types::canBeEqual);
    }

    /** Whether equal keys are to be expected, and not merely possible. */
    boolean overlaps(KeyType other) {
        return matches(other, Types::related);
    }

    private boolean matches(KeyType other, BiPredicate<Class<?>, Class<?>> classesMatch) {
        // A default key is a SimpleKey itself, and no subclass that might be something else too.
        boolean isSimpleKey = boxed() == SimpleKey.class || other.boxed() == SimpleKey.class;
        if (isSimpleKey ? !Types.related(boxed(), other.boxed()) : !classesMatch.test(boxed(), other.boxed())) {
            return false;
        }
        List<KeyType> mine = parts;
        List<KeyType> theirs = other.parts;
        if (mine != null && theirs != null) {
            return mine.size() == theirs.size()
                    && IntStream.range(0, mine.size()).allMatch(i -> mine.get(i).matches(theirs.get(i), classesMatch));
        }
        return prefix.equals(other.prefix)
                || (!constant && other.prefix.startsWith(prefix))
                || (!other.constant && prefix.startsWith(other.prefix));
    }

    /** As in {@code Long}, {@code 'user:...'} or {@code SimpleKey[String, Integer]}. */
    String describe() {
        String name = boxed().getSimpleName();
        if (parts != null) {
            return name + parts.stream().map(KeyType::describe).toList();
        }
        if (prefix.isEmpty()) {
            return name;
        }
        return boxed() == String.class ? "'" + prefix + (constant ? "'" : "...'") : name + " " + prefix;
    }
}

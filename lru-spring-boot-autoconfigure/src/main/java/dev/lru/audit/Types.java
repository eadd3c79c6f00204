package dev.lru.audit;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What declared types say about the objects that will have them. */
final class Types {

    private Types() {}

    /** What Spring stores of a result: the content of an Optional, a future or a publisher, or else all of it. */
    static ResolvableType contentOf(ResolvableType type) {
        Class<?> raw = type.toClass();
        if (raw == Optional.class || isStoredFuture(raw)) {
            return type.getGeneric();
        }
        ReactiveAdapter adapter = raw.getTypeParameters().length == 1 && !Iterable.class.isAssignableFrom(raw)
                ? ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw)
                : null;
        if (adapter == null) {
            return type;
        }
        return adapter.isMultiValue()
                ? ResolvableType.forClassWithGenerics(List.class, type.getGeneric())
                : type.getGeneric();
    }

    /** Whether a result of this type can be a {@code CompletableFuture}, the one future whose value is stored. */
    private static boolean isStoredFuture(Class<?> type) {
        return type == Future.class || type == CompletionStage.class || CompletableFuture.class.isAssignableFrom(type);
    }

    /** Unresolved for anything but an Iterable of a known type. */
    static ResolvableType elementOf(ResolvableType type) {
        return type.as(Iterable.class).getGeneric();
    }

    /** Object for a type that is not known. */
    static Class<?> boxed(ResolvableType type) {
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    }

    static boolean related(Class<?> one, Class<?> other) {
        return one.isAssignableFrom(other) || other.isAssignableFrom(one);
    }

    /** Whether no object can have both types. */
    static boolean disjoint(Class<?> one, Class<?> other) {
        boolean oneClassCanBeBoth = (one.isInterface() && !isFinal(other)) || (other.isInterface() && !isFinal(one));
        return !related(one, other) && !oneClassCanBeBoth;
    }

    /** Objects of two classes can be equal by the terms of a supertype, as an ArrayList and a LinkedList can. */
    static boolean canBeEqual(Class<?> one, Class<?> other) {
        return !disjoint(one, other) || hasEqualityWith(one, other);
    }

    static boolean isFinal(Class<?> type) {
        return Modifier.isFinal(type.getModifiers());
    }

    private static boolean hasEqualityWith(@Nullable Class<?> supertype, Class<?> other) {
        if (supertype == null || supertype == Object.class || supertype == Record.class || supertype == Enum.class) {
            return false;
        }
        // The JDK's types say so where they define equality. Anybody else's might.
        if (supertype.isAssignableFrom(other)
                && (!supertype.getName().startsWith("java.") || declaresEquals(supertype))) {
            return true;
        }
        return hasEqualityWith(supertype.getSuperclass(), other)
                || Arrays.stream(supertype.getInterfaces()).anyMatch(each -> hasEqualityWith(each, other));
    }

    private static boolean declaresEquals(Class<?> type) {
        Method equals = ReflectionUtils.findMethod(type, "equals", Object.class);
        return equals != null && equals.getDeclaringClass() == type;
    }
}

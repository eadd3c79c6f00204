package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.springframework.util.ClassUtils;

/** Direct handles on the members that SpEL has chosen. Each takes the receiver first, even for a static member. */
final class Members {

    /** It refuses methods that look at their caller, which would see us instead of Spring. */
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.publicLookup();

    private Members() {}

    static MethodHandle of(Method method, Object receiver) throws IllegalAccessException {
        Method reachable = ClassUtils.getPubliclyAccessibleMethodIfPossible(method, searchedClass(receiver));
        reachable.trySetAccessible();
        return onReceiver(LOOKUP.unreflect(reachable).asFixedArity(), reachable, receiver);
    }

    static MethodHandle of(Field field, Object receiver) throws IllegalAccessException {
        field.trySetAccessible();
        return onReceiver(LOOKUP.unreflectGetter(field), field, receiver);
    }

    static MethodHandle of(Constructor<?> constructor) throws IllegalAccessException {
        constructor.trySetAccessible();
        return MethodHandles.dropArguments(
                LOOKUP.unreflectConstructor(constructor).asFixedArity(), 0, Object.class);
    }

    /** On a {@code Class} object, SpEL looks first for static members of that class. */
    static Class<?> searchedClass(Object receiver) {
        return receiver instanceof Class<?> type ? type : receiver.getClass();
    }

    private static MethodHandle onReceiver(MethodHandle handle, Member member, Object receiver) {
        if (Modifier.isStatic(member.getModifiers())) {
            return MethodHandles.dropArguments(handle, 0, Object.class);
        }
        // The cast tells the JIT which implementation it calls.
        return handle.asType(handle.type().changeParameterType(0, receiver.getClass()));
    }
}

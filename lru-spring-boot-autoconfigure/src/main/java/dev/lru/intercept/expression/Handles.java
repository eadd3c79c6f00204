package dev.lru.intercept.expression;

import static java.lang.invoke.MethodType.genericMethodType;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Combinators for two kinds of method handle. A <em>term</em> computes a value from a call, with the signature of
 * {@link CallFunction#apply}. An <em>operation</em> computes a value from the values of terms.
 */
final class Handles {

    private static final MethodType TERM = methodType(Object.class, Object.class, Object[].class, Object.class);

    private Handles() {}

    /** Finds the only method of that name in the lookup's class. */
    static MethodHandle find(MethodHandles.Lookup lookup, String name) {
        try {
            for (Method method : lookup.lookupClass().getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    return lookup.unreflect(method);
                }
            }
            throw new NoSuchMethodException(name);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot link " + name + " in " + lookup, e);
        }
    }

    static MethodHandle constant(@Nullable Object value) {
        return MethodHandles.dropArguments(MethodHandles.constant(Object.class, value), 0, TERM.parameterList());
    }

    /** The term for the call's target (0), arguments (1) or result (2). */
    static MethodHandle callPart(int position) {
        return onCallPart(MethodHandles.identity(Object.class), position);
    }

    /** The term that applies a function to the call's array of arguments. */
    static MethodHandle fromArguments(MethodHandle function) {
        return onCallPart(function, 1);
    }

    private static MethodHandle onCallPart(MethodHandle function, int position) {
        MethodHandle typed = function.asType(methodType(Object.class, TERM.parameterType(position)));
        return MethodHandles.permuteArguments(typed, TERM, position);
    }

    /** The term that evaluates the operands from left to right and hands their values to the operation. */
    static MethodHandle apply(MethodHandle operation, List<MethodHandle> operands) {
        int count = operands.size();
        MethodHandle term =
                MethodHandles.dropArguments(operation.asType(genericMethodType(count)), count, TERM.parameterList());
        for (int i = count - 1; i >= 0; i--) {
            term = MethodHandles.foldArguments(term, i, operands.get(i));
        }
        return term;
    }

    /** The term that evaluates one of two others. */
    static MethodHandle choose(MethodHandle condition, MethodHandle whenTrue, MethodHandle whenFalse) {
        return MethodHandles.guardWithTest(condition.asType(TERM.changeReturnType(boolean.class)), whenTrue, whenFalse);
    }

    /** The term that gives the first term's value if it passes the test, and otherwise evaluates the second. */
    static MethodHandle firstIf(MethodHandle test, MethodHandle first, MethodHandle second) {
        MethodHandle keep = MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, TERM.parameterList());
        MethodHandle replace = MethodHandles.dropArguments(second, 0, Object.class);
        return MethodHandles.foldArguments(MethodHandles.guardWithTest(test, keep, replace), first);
    }

    /** The operation that ignores its operands. */
    static MethodHandle always(@Nullable Object value, int operands) {
        return MethodHandles.dropArguments(
                MethodHandles.constant(Object.class, value),
                0,
                genericMethodType(operands).parameterList());
    }
}

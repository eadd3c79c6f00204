package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.expression.AccessException;
import org.springframework.expression.ConstructorExecutor;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.MethodExecutor;
import org.springframework.expression.spel.support.ReflectiveConstructorExecutor;
import org.springframework.expression.spel.support.ReflectiveConstructorResolver;
import org.springframework.expression.spel.support.ReflectiveMethodExecutor;
import org.springframework.expression.spel.support.ReflectiveMethodResolver;

/**
 * Links calls of methods and constructors. SpEL's resolver chooses the overload. The call is direct when SpEL would
 * pass the arguments as they are, and goes through SpEL's executor when it might convert them.
 */
final class CallLinker {

    private final EvaluationContext context;

    CallLinker(EvaluationContext context) {
        this.context = context;
    }

    /** The operands are the receiver and the arguments. */
    InlineCache.Linker method(String name) {
        return operands -> {
            Object receiver = Objects.requireNonNull(operands[0]);
            @Nullable Object[] arguments = argumentsOf(operands);
            MethodExecutor found =
                    new ReflectiveMethodResolver().resolve(context, receiver, name, Spel.typesOf(arguments));
            if (!(found instanceof ReflectiveMethodExecutor executor)) {
                throw new Unsure();
            }
            Method method = executor.getMethod();
            // Only such calls are made for their effect, which must not happen twice.
            if (method.getReturnType() == void.class) {
                throw new Unsure();
            }
            return call(Members.of(method, receiver), method, arguments, executor);
        };
    }

    /** The operands are the class and the arguments. */
    InlineCache.Linker constructor(Class<?> type) {
        return operands -> {
            @Nullable Object[] arguments = argumentsOf(operands);
            // SpEL keeps the first overload that worked, whatever the later arguments. So there must be only one.
            long overloads = Arrays.stream(type.getConstructors())
                    .filter(each -> each.isVarArgs() || each.getParameterCount() == arguments.length)
                    .count();
            ConstructorExecutor found =
                    new ReflectiveConstructorResolver().resolve(context, type.getName(), Spel.typesOf(arguments));
            if (overloads != 1 || !(found instanceof ReflectiveConstructorExecutor executor)) {
                throw new Unsure();
            }
            Constructor<?> constructor = executor.getConstructor();
            return call(
                    Members.of(constructor),
                    constructor,
                    arguments,
                    (evaluation, receiver, values) -> executor.execute(evaluation, values));
        };
    }

    private static @Nullable Object[] argumentsOf(@Nullable Object[] operands) {
        return Arrays.copyOfRange(operands, 1, operands.length);
    }

    private MethodHandle call(
            MethodHandle direct, Executable callee, @Nullable Object[] arguments, MethodExecutor executor) {
        if (!passesUnchanged(callee, arguments)) {
            return MethodHandles.insertArguments(Handles.find(MethodHandles.lookup(), "execute"), 0, executor, context)
                    .asCollector(Object[].class, arguments.length);
        }
        if (!callee.isVarArgs()) {
            return direct;
        }
        int fixed = callee.getParameterCount() - 1;
        return direct.asCollector(callee.getParameterTypes()[fixed], arguments.length - fixed);
    }

    private static boolean passesUnchanged(Executable callee, @Nullable Object[] arguments) {
        int fixed = callee.getParameterCount() - (callee.isVarArgs() ? 1 : 0);
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i];
            TypeDescriptor parameter = new TypeDescriptor(MethodParameter.forExecutable(callee, Math.min(i, fixed)));
            if (i >= fixed) {
                boolean mayBeTheWholeArray =
                        arguments.length == fixed + 1 && (argument == null || isSequence(argument));
                if (mayBeTheWholeArray) {
                    return false;
                }
                parameter = Objects.requireNonNull(parameter.getElementTypeDescriptor());
            }
            if (!passesUnchanged(argument, parameter)) {
                return false;
            }
        }
        return true;
    }

    private static boolean passesUnchanged(@Nullable Object argument, TypeDescriptor parameter) {
        if (argument == null) {
            return !parameter.isPrimitive() && parameter.getType() != Optional.class;
        }
        if (parameter.isPrimitive()) {
            return parameter.getObjectType() == argument.getClass()
                    || (parameter.getType() == long.class && argument instanceof Integer);
        }
        TypeDescriptor given = TypeDescriptor.valueOf(argument.getClass());
        if (!given.isAssignableTo(parameter)) {
            return false;
        }
        if (parameter.isArray()) {
            return parameter.getType().getComponentType().isPrimitive();
        }
        return (isSequence(argument) && !parameter.isCollection())
                || Spel.conversions().canBypassConvert(given, parameter);
    }

    private static boolean isSequence(Object value) {
        return value instanceof Collection || value.getClass().isArray();
    }

    static @Nullable Object execute(
            MethodExecutor executor, EvaluationContext context, Object receiver, Object[] arguments)
            throws AccessException {
        return executor.execute(context, receiver, arguments).getValue();
    }
}

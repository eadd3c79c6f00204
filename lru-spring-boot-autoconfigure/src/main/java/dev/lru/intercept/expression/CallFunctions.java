package dev.lru.intercept.expression;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.KotlinDetector;
import org.springframework.core.NativeDetector;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;

/** Makes the functions that stand in for Spring's evaluation of keys and conditions. */
public final class CallFunctions {

    private CallFunctions() {}

    /**
     * Compiles an expression of a cache annotation.
     *
     * @param method the method that was called, with any bridge resolved
     * @param targetMethod its most specific implementation, which names the parameters
     * @param withResult whether {@code #result} is available
     * @param singletons gives the bean of a name if that is always the same object, and otherwise null
     * @return null when only Spring can evaluate it: it is malformed, uses another kind of bean, projection, selection
     *     or assignment, or runs in a native image
     */
    public static @Nullable CallFunction compile(
            String expression,
            Method method,
            Method targetMethod,
            Class<?> targetClass,
            boolean withResult,
            Function<String, @Nullable Object> singletons) {
        if (NativeDetector.inNativeImage()) {
            return null;
        }
        try {
            SpelNode tree = Spel.parse(expression).getAST();
            CallScope scope = new CallScope(method, targetMethod, targetClass, withResult);
            int position = scope.plainArgument(tree);
            return position >= 0
                    ? new Argument(position)
                    : ConstantHandles.wrap(new TreeCompiler(scope, singletons).compile(tree));
        } catch (Unsure | ExpressionException | IllegalStateException leftToSpring) {
            return null;
        }
    }

    /** Returns the function that gives the same key as Spring's {@code SimpleKeyGenerator}. It is never unsure. */
    public static CallFunction defaultKey(Method method) {
        if (KotlinDetector.isSuspendingFunction(method)) {
            return new SuspendingKey();
        }
        return method.isVarArgs() ? new VarargsKey() : new PlainKey(method.getParameterTypes());
    }

    /** Returns the variables that Spring defines for a method's parameters, each with the parameter's position. */
    public static Map<String, Integer> variables(Method targetMethod) {
        return CallScope.positions(targetMethod);
    }

    /** The commonest expression, {@code #id}, needs no generated class. */
    private static final class Argument extends CallFunction {
        private final int position;

        Argument(int position) {
            this.position = position;
        }

        @Override
        public @Nullable Object apply(Object target, @Nullable Object[] args, @Nullable Object result) {
            return args[position];
        }

        @Override
        public int plainArgument() {
            return position;
        }
    }

    private static final class PlainKey extends CallFunction {
        private final Class<?>[] types;

        PlainKey(Class<?>[] types) {
            this.types = types;
        }

        @Override
        public Object apply(Object target, @Nullable Object[] args, @Nullable Object result) {
            return SimpleKeyGenerator.generateKey(args);
        }

        /** Spring wraps a lone array, which a parameter of type {@code Object} may hold too. */
        @Override
        public int plainArgument() {
            return types.length == 1 && !types[0].isArray() && !types[0].isAssignableFrom(int[].class) ? 0 : -1;
        }

        @Override
        public boolean isKeyOfAllArguments() {
            return types.length > 1;
        }
    }

    private static final class VarargsKey extends CallFunction {
        @Override
        public Object apply(Object target, @Nullable Object[] args, @Nullable Object result) {
            return SimpleKeyGenerator.generateKey(CallScope.expandVarargs(args));
        }
    }

    /** The last argument of a Kotlin suspending function is its continuation. */
    private static final class SuspendingKey extends CallFunction {
        @Override
        public Object apply(Object target, @Nullable Object[] args, @Nullable Object result) {
            return SimpleKeyGenerator.generateKey(Arrays.copyOf(args, args.length - 1));
        }
    }
}

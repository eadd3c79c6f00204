package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.util.ObjectUtils;

/** The names that an expression sees in one cached method: its variables, and the properties of {@code #root}. */
final class CallScope {

    private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

    private final Method method;
    private final Class<?> targetClass;
    private final boolean withResult;
    private final Map<String, Integer> positions;
    private final int parameterCount;
    private final int argumentCount;

    CallScope(Method method, Method targetMethod, Class<?> targetClass, boolean withResult) {
        this.method = method;
        this.targetClass = targetClass;
        this.withResult = withResult;
        positions = positions(targetMethod);
        String[] names = NAMES.getParameterNames(targetMethod);
        parameterCount = names != null ? names.length : targetMethod.getParameterCount();
        argumentCount = method.getParameterCount() - (KotlinDetector.isSuspendingFunction(targetMethod) ? 1 : 0);
    }

    static Map<String, Integer> positions(Method targetMethod) {
        String[] names = NAMES.getParameterNames(targetMethod);
        Map<String, Integer> positions = new HashMap<>();
        // In Spring's order, which decides what a parameter named "p1" means.
        for (int i = 0; i < (names != null ? names.length : targetMethod.getParameterCount()); i++) {
            positions.put("a" + i, i);
            positions.put("p" + i, i);
            if (names != null && names[i] != null) {
                positions.put(names[i], i);
            }
        }
        return positions;
    }

    /** Returns the position of the argument that the node names, or -1 if it is anything more than that. */
    int plainArgument(SpelNode node) {
        if (!(node instanceof VariableReference) || isRoot(node) || nameOf(node).equals("result")) {
            return -1;
        }
        int position = positions.getOrDefault(nameOf(node), -1);
        boolean gathersTheRest =
                position == parameterCount - 1 && (method.isVarArgs() || argumentCount > parameterCount);
        return gathersTheRest || position >= argumentCount ? -1 : position;
    }

    /** Outside a projection or selection, {@code #this} is the root too. */
    static boolean isRoot(SpelNode node) {
        return node instanceof VariableReference && Set.of("root", "this").contains(nameOf(node));
    }

    MethodHandle variable(VariableReference node) {
        int plain = plainArgument(node);
        if (plain >= 0) {
            return Handles.fromArguments(
                    MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, plain));
        }
        String name = nameOf(node);
        Integer position = positions.get(name);
        if (name.equals("result")) {
            // With a parameter of that name, Spring's answer depends on the order of evaluation.
            if (withResult && position == null) {
                return Handles.callPart(2);
            }
        } else if (!isRoot(node)) {
            if (position == null) {
                return Handles.constant(null);
            }
            if (method.isVarArgs() && parameterCount == argumentCount) {
                return Handles.fromArguments(Handles.find(MethodHandles.lookup(), "varargsVariable"));
            }
        }
        throw new Unsure();
    }

    MethodHandle rootProperty(String name) {
        return switch (name) {
            case "methodName" -> Handles.constant(method.getName());
            case "method" -> Handles.constant(method);
            case "targetClass" -> Handles.constant(targetClass);
            case "target" -> Handles.callPart(0);
            case "args" ->
                method.isVarArgs()
                        ? Handles.fromArguments(Handles.find(MethodHandles.lookup(), "expandVarargs"))
                        : Handles.callPart(1);
            default -> throw new Unsure();
        };
    }

    /** Spring's cache support sees each vararg as an argument of its own. */
    static @Nullable Object[] expandVarargs(@Nullable Object[] args) {
        int fixed = args.length - 1;
        Object[] varargs = ObjectUtils.toObjectArray(args[fixed]);
        @Nullable Object[] expanded = Arrays.copyOf(args, fixed + varargs.length, Object[].class);
        System.arraycopy(varargs, 0, expanded, fixed, varargs.length);
        return expanded;
    }

    /** So a varargs parameter is null for no values, the value itself for one, and an array only for more. */
    static @Nullable Object varargsVariable(@Nullable Object[] args) {
        Object[] varargs = ObjectUtils.toObjectArray(args[args.length - 1]);
        return switch (varargs.length) {
            case 0 -> null;
            case 1 -> varargs[0];
            default -> Arrays.copyOf(varargs, varargs.length, Object[].class);
        };
    }

    private static String nameOf(SpelNode variable) {
        return variable.toStringAST().substring(1);
    }
}

package dev.lru.intercept.expression;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatException;
import java.lang.invoke.StringConcatFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;
import org.springframework.expression.EvaluationContext;

/** Links a chain {@code a + b + c}, which adds numbers until it meets a string and concatenates from there on. */
final class SumLinker implements InlineCache.Linker {

    /** SpEL refuses to build a longer string. */
    private static final int MAX_LENGTH = 100_000;

    /** The JDK writes these straight into the result. */
    private static final Set<Class<?>> WRITTEN_IN_PLACE =
            Set.of(Integer.class, Long.class, Character.class, Boolean.class);

    private final List<Boolean> undeclared;
    private final EvaluationContext context;

    /** {@code undeclared} says for each operand whether SpEL knows only its class, and no declared generic type. */
    SumLinker(List<Boolean> undeclared, EvaluationContext context) {
        this.undeclared = undeclared;
        this.context = context;
    }

    @Override
    public MethodHandle link(@Nullable Object[] operands) throws StringConcatException {
        if (operands[0] instanceof String || operands[1] instanceof String) {
            return concatenation(operands);
        }
        MethodHandle addition = new OperatorLinker("+", context).link(Arrays.copyOf(operands, 2));
        if (operands.length == 2) {
            return addition;
        }
        MethodHandle rest = InlineCache.operation(
                operands.length - 1, new SumLinker(undeclared.subList(1, operands.length), context));
        return MethodHandles.collectArguments(rest, 0, addition.asType(MethodType.genericMethodType(2)));
    }

    private MethodHandle concatenation(@Nullable Object[] operands) throws StringConcatException {
        MethodHandle[] parts = new MethodHandle[operands.length];
        List<Class<?>> partTypes = new ArrayList<>();
        for (int i = 0; i < operands.length; i++) {
            parts[i] = part(operands[i], undeclared.get(i));
            partTypes.add(parts[i].type().returnType());
        }
        MethodHandle join = StringConcatFactory.makeConcat(
                        MethodHandles.lookup(), "join", methodType(String.class, partTypes))
                .getTarget();
        return MethodHandles.filterReturnValue(MethodHandles.filterArguments(join, 0, parts), helper("withinLimit"));
    }

    /** Returns the operation that turns such an operand into a string or a primitive, with the text that SpEL gives it. */
    private static MethodHandle part(@Nullable Object operand, boolean undeclared) {
        if (operand == null || operand instanceof String) {
            return MethodHandles.identity(String.class);
        }
        Class<?> type = operand.getClass();
        if (operand instanceof Collection || operand instanceof Object[]) {
            return MethodHandles.insertArguments(helper("joined"), 0, undeclared);
        }
        if (isContainer(operand)) {
            if (!undeclared) {
                throw new Unsure();
            }
            return helper("converted");
        }
        // SpEL's converters give a single value its toString() or its enum name, unless the application added others.
        if (operand instanceof Enum<?> constant) {
            boolean byName = Arrays.stream(constant.getDeclaringClass().getEnumConstants())
                    .allMatch(each -> each.name().equals(converted(each)));
            return helper(byName ? "name" : "converted");
        }
        if (Spel.conversions().canConvert(type, String.class)
                && !converted(operand).equals(operand.toString())) {
            return helper("converted");
        }
        return WRITTEN_IN_PLACE.contains(type)
                ? MethodHandles.identity(methodType(type).unwrap().returnType())
                : helper("text").asType(methodType(String.class, type));
    }

    private static boolean isContainer(Object value) {
        return value instanceof Map
                || value instanceof Optional
                || value instanceof ByteBuffer
                || value.getClass().isArray();
    }

    private static MethodHandle helper(String name) {
        return Handles.find(MethodHandles.lookup(), name);
    }

    static String converted(Object value) {
        ConversionService conversions = Spel.conversions();
        return String.valueOf(
                conversions.canConvert(value.getClass(), String.class)
                        ? conversions.convert(value, String.class)
                        : value);
    }

    /** SpEL joins the elements with commas. For other elements than these, or none, the declared type has a say. */
    static String joined(boolean undeclared, Object sequence) {
        Collection<?> elements = sequence instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) sequence;
        StringJoiner text = new StringJoiner(",");
        boolean plain = !elements.isEmpty();
        for (Object element : elements) {
            if (!(element instanceof String
                    || element instanceof Long
                    || element instanceof Integer
                    || element instanceof UUID)) {
                plain = false;
                break;
            }
            text.add(element.toString());
        }
        if (!plain && !undeclared) {
            throw new Unsure();
        }
        return plain ? text.toString() : converted(sequence);
    }

    static String name(Enum<?> constant) {
        return constant.name();
    }

    static String text(Object value) {
        return Objects.requireNonNull(value.toString());
    }

    static String withinLimit(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new Unsure();
        }
        return text;
    }
}

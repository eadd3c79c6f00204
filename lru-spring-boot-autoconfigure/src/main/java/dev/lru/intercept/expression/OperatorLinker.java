package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.spel.ast.Operator;

/** Links comparisons and arithmetic: directly for the common operand types, and through SpEL's operator for the rest. */
final class OperatorLinker implements InlineCache.Linker {

    private final String operator;
    private final EvaluationContext context;

    OperatorLinker(String operator, EvaluationContext context) {
        this.operator = operator;
        this.context = context;
    }

    @Override
    public MethodHandle link(@Nullable Object[] operands) {
        MethodHandle direct = operands.length == 2 ? direct(operands[0], operands[1]) : null;
        if (direct != null) {
            // The casts tell the JIT which kind of Number it unboxes.
            return direct.asType(MethodType.methodType(Object.class, classOf(operands[0]), classOf(operands[1])));
        }
        // A tree of its own for each shape, so it stays valid if SpEL's compiler is switched on.
        Expression onArray = Spel.parse(operands.length == 2 ? "[0] " + operator + " [1]" : operator + "[0]");
        return MethodHandles.insertArguments(helper("interpret"), 0, onArray, context)
                .asCollector(Object[].class, operands.length);
    }

    private static Class<?> classOf(@Nullable Object operand) {
        return operand == null ? Object.class : operand.getClass();
    }

    private @Nullable MethodHandle direct(@Nullable Object left, @Nullable Object right) {
        IntPredicate relation = relation();
        if (relation != null) {
            MethodHandle comparison = comparison(left, right);
            return comparison == null
                    ? null
                    : MethodHandles.filterReturnValue(
                            comparison, helper("holds").bindTo(relation));
        }
        LongBinaryOperator arithmetic = arithmetic();
        if (arithmetic != null && isWhole(left) && isWhole(right)) {
            return helper(left instanceof Long || right instanceof Long ? "onLongs" : "onInts")
                    .bindTo(arithmetic);
        }
        if (operator.equals("instanceof") && right instanceof Class<?> type) {
            return Handles.always(type.isInstance(left), 2);
        }
        return null;
    }

    private @Nullable IntPredicate relation() {
        return switch (operator) {
            case "==" -> sign -> sign == 0;
            case "!=" -> sign -> sign != 0;
            case "<" -> sign -> sign < 0;
            case "<=" -> sign -> sign <= 0;
            case ">" -> sign -> sign > 0;
            case ">=" -> sign -> sign >= 0;
            default -> null;
        };
    }

    private @Nullable LongBinaryOperator arithmetic() {
        return switch (operator) {
            case "+" -> (left, right) -> left + right;
            case "-" -> (left, right) -> left - right;
            case "*" -> (left, right) -> left * right;
            case "/" -> (left, right) -> left / right;
            case "%" -> (left, right) -> left % right;
            default -> null;
        };
    }

    /** Returns an operation that gives the sign of the difference; for equality, only zero or not. */
    private @Nullable MethodHandle comparison(@Nullable Object left, @Nullable Object right) {
        if (isWhole(left) && isWhole(right)) {
            return helper("compareLongs");
        }
        if ((isWhole(left) || left instanceof Double) && (isWhole(right) || right instanceof Double)) {
            return helper("compareDoubles");
        }
        if (operator.equals("==") || operator.equals("!=")) {
            if (left instanceof String && right instanceof String) {
                return helper("matchStrings");
            }
            boolean sameEnum = left instanceof Enum<?> one
                    && right instanceof Enum<?> other
                    && one.getDeclaringClass() == other.getDeclaringClass()
                    && !(left instanceof CharSequence);
            return sameEnum || left == null || right == null
                    ? helper("matchIdentities")
                    : helper("matchAnything").bindTo(context);
        }
        boolean ownOrder = left == null || right == null || left instanceof BigDecimal || left instanceof String;
        return ownOrder && (right instanceof String || !(right instanceof CharSequence))
                ? helper("compareAnything").bindTo(context.getTypeComparator())
                : null;
    }

    private static boolean isWhole(@Nullable Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    private static MethodHandle helper(String name) {
        return Handles.find(MethodHandles.lookup(), name);
    }

    static @Nullable Object interpret(Expression onArray, EvaluationContext context, @Nullable Object[] operands) {
        return onArray.getValue(context, operands);
    }

    static boolean holds(IntPredicate relation, int sign) {
        return relation.test(sign);
    }

    static long onLongs(LongBinaryOperator arithmetic, Number left, Number right) {
        return arithmetic.applyAsLong(left.longValue(), right.longValue());
    }

    static int onInts(LongBinaryOperator arithmetic, Number left, Number right) {
        return (int) onLongs(arithmetic, left, right);
    }

    static int compareLongs(Number left, Number right) {
        return Long.compare(left.longValue(), right.longValue());
    }

    static int compareDoubles(Number left, Number right) {
        double one = left.doubleValue();
        double other = right.doubleValue();
        if (Double.isNaN(one) || Double.isNaN(other)) {
            throw new Unsure();
        }
        return one == other ? 0 : Double.compare(one, other);
    }

    static int compareAnything(TypeComparator comparator, @Nullable Object left, @Nullable Object right) {
        return comparator.compare(left, right);
    }

    static int matchStrings(String left, String right) {
        return left.equals(right) ? 0 : 1;
    }

    static int matchIdentities(@Nullable Object left, @Nullable Object right) {
        return left == right ? 0 : 1;
    }

    static int matchAnything(EvaluationContext context, Object left, Object right) {
        return Operator.equalityCheck(context, left, right) ? 0 : 1;
    }
}

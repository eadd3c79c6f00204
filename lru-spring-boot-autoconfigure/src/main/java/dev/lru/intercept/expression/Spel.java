package dev.lru.intercept.expression;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.ExpressionState;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** SpEL's parser, set up as the cache interceptor's is. */
final class Spel {

    private Spel() {}

    static SpelExpression parse(String expression) {
        return new SpelExpressionParser().parseRaw(expression);
    }

    /** Evaluates a node that depends on no call, such as a literal or a type. */
    static @Nullable Object valueOf(SpelNode node, EvaluationContext context) {
        return node.getValue(new ExpressionState(context));
    }

    /** Describes arguments as SpEL does when it chooses among overloads. */
    static List<@Nullable TypeDescriptor> typesOf(@Nullable Object[] arguments) {
        List<@Nullable TypeDescriptor> types = new ArrayList<>();
        for (Object argument : arguments) {
            types.add(TypeDescriptor.forObject(argument));
        }
        return types;
    }

    /** The service behind SpEL's standard type converter. */
    static GenericConversionService conversions() {
        return (GenericConversionService) DefaultConversionService.getSharedInstance();
    }
}

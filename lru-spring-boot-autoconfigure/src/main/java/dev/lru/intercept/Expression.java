package dev.lru.intercept;

import dev.lru.freshness.Probes;
import dev.lru.intercept.expression.CallFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;

/** An expression of an annotation. It is compiled where that is possible, and otherwise evaluated by Spring. */
record Expression(@Nullable CallFunction compiled, boolean needsResult) {

    /** Spring's own markers for {@code #result}, where the method has not run yet. */
    static final @Nullable Object NO_RESULT = marker("NO_RESULT", "a parameter named result reads as null");

    static final @Nullable Object RESULT_UNAVAILABLE =
            marker("RESULT_UNAVAILABLE", "a hit does not spare a method whose @CachePut condition reads #result");

    /** Returns {@link CallFunction#UNSURE} if Spring must be asked. */
    @Nullable
    Object evaluate(Object target, @Nullable Object[] args, @Nullable Object result) {
        return compiled == null ? CallFunction.UNSURE : compiled.apply(target, args, result);
    }

    static boolean mentionsResult(String expression) {
        try {
            return mentionsResult(
                    new SpelExpressionParser().parseRaw(expression).getAST());
        } catch (ExpressionException | IllegalStateException | IllegalArgumentException malformed) {
            return false;
        }
    }

    private static boolean mentionsResult(SpelNode node) {
        return (node instanceof VariableReference && node.toStringAST().equals("#result"))
                || IntStream.range(0, node.getChildCount()).anyMatch(i -> mentionsResult(node.getChild(i)));
    }

    private static @Nullable Object marker(String name, String cost) {
        String owner = CacheInterceptor.class.getPackageName() + ".CacheOperationExpressionEvaluator";
        return Probes.attempt(
                "the marker " + name,
                cost,
                () -> Probes.field(ClassUtils.forName(owner, CacheInterceptor.class.getClassLoader()), name)
                        .get(null));
    }
}

package dev.lru.intercept;

import dev.lru.freshness.probe.Probes;
import dev.lru.intercept.expression.CallFunction;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;

/** An expression of an annotation. It is compiled where that is possible, and otherwise evaluated by Spring. */
record Expression(@Nullable CallFunction compiled, boolean needsResult) {

    /** Spring's own marker for {@code #result}, where the method has not run yet. */
    static final @Nullable Object RESULT_UNAVAILABLE =
            marker("RESULT_UNAVAILABLE", "a hit does not spare a method whose @CachePut condition reads #result");

    /** Returns {@link CallFunction#UNSURE} if Spring must be asked. */
    @Nullable
    Object evaluate(Object target, @Nullable Object[] args, @Nullable Object result) {
        return compiled == null ? CallFunction.UNSURE : compiled.apply(target, args, result);
    }

    /** Whether it reads any of these variables, such as {@code #result}, or properties. */
    static boolean mentions(String expression, Set<String> names) {
        try {
            return mentions(new SpelExpressionParser().parseRaw(expression).getAST(), names);
        } catch (ExpressionException | IllegalStateException | IllegalArgumentException malformed) {
            return false;
        }
    }

    private static boolean mentions(SpelNode node, Set<String> names) {
        return node.getChildCount() == 0
                ? names.contains(node.toStringAST())
                : IntStream.range(0, node.getChildCount()).anyMatch(i -> mentions(node.getChild(i), names));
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

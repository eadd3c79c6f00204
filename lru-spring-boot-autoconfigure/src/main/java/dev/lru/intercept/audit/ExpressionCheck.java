package dev.lru.intercept.audit;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.expression.ExpressionException;
import org.springframework.util.StringUtils;

/** Finds expressions that do not parse, or that name a variable which Spring will evaluate as null. */
final class ExpressionCheck {

    private static final String RESULT = "result";

    private final CachedMethod cached;
    private final CacheOperation operation;
    private final Map<String, Integer> variables;
    private final List<Finding> findings = new ArrayList<>();

    private ExpressionCheck(CachedMethod cached, CacheOperation operation) {
        this.cached = cached;
        this.operation = operation;
        variables = cached.variables();
    }

    static List<Finding> check(CachedMethod cached, CacheOperation operation) {
        ExpressionCheck check = new ExpressionCheck(cached, operation);
        boolean afterTheCall = operation instanceof CachePutOperation
                || (operation instanceof CacheEvictOperation evict && !evict.isBeforeInvocation());
        check.inspect("condition", operation.getCondition(), afterTheCall);
        if (CachedMethod.hasKey(operation)) {
            check.inspect("key", operation.getKey(), afterTheCall);
        }
        check.inspect("unless", CachedMethod.unless(operation), true);
        return check.findings;
    }

    private void inspect(String attribute, String expression, boolean withResult) {
        if (!StringUtils.hasText(expression) || cached.isOneParameter(expression)) {
            return;
        }

        // After a broken condition the rest may never run, and a class's annotation also covers methods nobody calls.
        boolean surelyRuns = findings.isEmpty() && cached.annotated();
        SyntaxTree tree;
        try {
            tree = new SyntaxTree(expression);
        } catch (ExpressionException | IllegalStateException e) {
            String reason = e instanceof ExpressionException malformed ? malformed.getSimpleMessage() : e.getMessage();
            findings.add(new Finding(
                    cached.place(),
                    subject(attribute, expression) + " is not a valid expression: " + reason,
                    "Correct it. Text goes in single quotes, and a parameter after #, as in \"'user:' + #id\".",
                    surelyRuns && cached.bean().exact()));
            return;
        }
        for (String name : tree.variablesRead()) {
            boolean known = variables.containsKey(name) || (withResult && name.equals(RESULT));
            if (!known && (name.equals(RESULT) || namesAreKnown())) {
                boolean certain =
                        attribute.equals("key") && surelyRuns && cached.bean().exact() && spoilsKey(tree, name);
                findings.add(new Finding(
                        cached.place(),
                        subject(attribute, expression) + " " + problem(name),
                        fix(attribute, name),
                        certain));
            }
        }
    }

    /**
     * Spring takes the names from the implementation, which behind an interface is unknown. But a factory bean's own
     * query methods, as in a Spring Data repository, have none.
     */
    private boolean namesAreKnown() {
        Method method = cached.method();
        if (!Modifier.isAbstract(method.getModifiers())) {
            return true;
        }
        return cached.bean().fromFactoryBean()
                && Arrays.stream(method.getDeclaringClass().getInterfaces())
                        .flatMap(inherited -> Arrays.stream(inherited.getMethods()))
                        .noneMatch(inherited -> inherited.getName().equals(method.getName()));
    }

    /** Whether the null makes every call fail, or makes calls with different arguments share an entry. */
    private boolean spoilsKey(SyntaxTree tree, String name) {
        if (tree.failsOnNull(name)) {
            return true;
        }
        long parametersRead = tree.variablesRead().stream()
                .filter(variables::containsKey)
                .map(variables::get)
                .distinct()
                .count();
        return tree.alwaysReads(name)
                && !tree.readsArgs()
                && parametersRead < cached.parameterTypes().size();
    }

    static String subject(String attribute, String expression) {
        return attribute + " = \"" + expression + "\"";
    }

    private static String problem(String name) {
        return name.equals(RESULT)
                ? "is evaluated before the method runs, so #result is always null."
                : "names no parameter, so #" + name + " is always null.";
    }

    private String fix(String attribute, String name) {
        if (name.equals(RESULT)) {
            if (operation instanceof CacheEvictOperation) {
                return "Remove beforeInvocation, or use the method's parameters.";
            }
            return attribute.equals("key")
                    ? "Build the key from the method's parameters."
                    : "To keep a result out of the cache, use unless, as in unless = \"#result == null\".";
        }
        if (cached.parameterTypes().isEmpty()) {
            return "The method has no parameters. Remove #" + name + ", or put it in single quotes without the #.";
        }
        String[] names = cached.parameterNames();
        return names == null
                ? "The class has no parameter names. Compile it with -parameters, or use positions such as #p0."
                : "Use one of #" + String.join(", #", names) + ".";
    }
}

package dev.lru.audit;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.util.StringUtils;

/** Finds expressions that do not parse, or that name something which Spring will not supply. */
final class ExpressionCheck {

    private static final String RESULT = "result";

    /** What an expression is for. */
    enum Role {
        CONDITION,
        KEY,
        /** A tag or a lifetime, which any null spoils. */
        VALUE
    }

    private final CachedMethod cached;
    private final Map<String, Integer> variables;
    private final List<Finding> findings = new ArrayList<>();

    private final boolean isEvict;

    private boolean surelyRuns;
    private boolean hasCondition;

    ExpressionCheck(CachedMethod cached, boolean isEvict) {
        this.cached = cached;
        this.isEvict = isEvict;
        variables = cached.variables();
        surelyRuns = cached.isSurelyMeant();
    }

    static List<Finding> check(CachedMethod cached, CacheOperation operation) {
        ExpressionCheck check = new ExpressionCheck(cached, operation instanceof CacheEvictOperation);
        boolean afterTheCall = operation instanceof CachePutOperation
                || (operation instanceof CacheEvictOperation evict && !evict.isBeforeInvocation());
        check.inspectCondition(operation.getCondition(), afterTheCall);
        if (CachedMethod.hasKey(operation)) {
            check.inspect("key", operation.getKey(), Role.KEY, afterTheCall);
        }
        check.inspect("unless", CachedMethod.unless(operation), Role.CONDITION, true);
        return check.findings;
    }

    List<Finding> findings() {
        return findings;
    }

    void inspectCondition(String condition, boolean withResult) {
        inspect("condition", condition, Role.CONDITION, withResult);
        hasCondition = StringUtils.hasText(condition);
        // What follows a broken condition, or a switch that is off, may never be evaluated.
        surelyRuns &= findings.isEmpty()
                && (!StringUtils.hasText(condition)
                        || cached.isOneParameter(condition)
                        || SyntaxTree.of(condition)
                                .filter(SyntaxTree::dependsOnlyOnTheCall)
                                .isPresent());
    }

    void inspect(String attribute, String expression, Role role, boolean withResult) {
        if (!StringUtils.hasText(expression) || cached.isOneParameter(expression)) {
            return;
        }
        String subject = subject(attribute, expression);
        SyntaxTree tree = parse(subject, expression);
        if (tree == null) {
            return;
        }
        tree.unknownRootProperty()
                .ifPresent(name -> add(
                        subject + " reads a property \"" + name + "\" that Spring does not supply, so it always fails.",
                        "Write a parameter as #" + name + ", or fixed text as '" + name + "'.",
                        true));
        for (String name : tree.variablesRead()) {
            boolean known = variables.containsKey(name) || (withResult && name.equals(RESULT));
            if (!known && (name.equals(RESULT) || namesAreKnown())) {
                boolean spoils =
                        role == Role.KEY ? spoilsKey(tree, name) : role == Role.VALUE && tree.alwaysReads(name);
                add(subject + " " + problem(name), fix(role, name), spoils);
            }
        }
        for (List<SpelNode> path : tree.paths()) {
            String name = SyntaxTree.variableName(path.get(0));
            // A bulk evict's result need not be made of its elements.
            boolean typeIsKnown = name.equals(RESULT)
                    ? withResult && !variables.containsKey(RESULT) && !(isEvict && cached.isBulk())
                    : name.matches("[ap]\\d+") || namesAreKnown();
            if (typeIsKnown) {
                inspectProperties(subject, path, tree.isUnguarded(path.get(0)));
            }
        }
    }

    private void inspectProperties(String subject, List<SpelNode> path, boolean unguarded) {
        // Kotlin puts a dash in the name of a method whose value classes it has replaced by their content.
        if (cached.method().getName().contains("-")) {
            return;
        }
        ExpressionTypes.missingProperty(cached, path).ifPresent(missing -> {
            boolean isFinal = Types.isFinal(missing.owner());
            // A branch or a condition may admit only the subclasses that have the property.
            if (isFinal || (unguarded && !hasCondition)) {
                add(
                        subject + " reads a property \"" + missing.name() + "\" that "
                                + missing.owner().getSimpleName() + " lacks, so the call fails"
                                + (isEvict ? " and evicts nothing." : "."),
                        "Name a getter, a record component or a public field of "
                                + missing.owner().getSimpleName() + ".",
                        isFinal && unguarded);
            }
        });
    }

    /** Returns null after it has reported an expression that does not parse. */
    @Nullable
    SyntaxTree parse(String subject, String expression) {
        try {
            return new SyntaxTree(expression);
        } catch (ExpressionException | IllegalStateException e) {
            String reason = e instanceof ExpressionException malformed ? malformed.getSimpleMessage() : e.getMessage();
            add(
                    subject + " is not a valid expression: " + reason,
                    "Correct it. Text goes in single quotes, and a parameter after #, as in \"'user:' + #id\".",
                    true);
            return null;
        }
    }

    private void add(String problem, String fix, boolean wrongIfEvaluated) {
        findings.add(Finding.Kind.EXPRESSION.at(cached, problem, fix, wrongIfEvaluated && surelyRuns));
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
        return attribute.startsWith("@")
                ? attribute + "(\"" + expression + "\")"
                : attribute + " = \"" + expression + "\"";
    }

    private static String problem(String name) {
        return name.equals(RESULT)
                ? "is evaluated before the method runs, so #result is always null."
                : "names no parameter, so #" + name + " is always null.";
    }

    private String fix(Role role, String name) {
        if (name.equals(RESULT)) {
            if (isEvict) {
                return "Remove beforeInvocation, or use the method's parameters.";
            }
            return role == Role.KEY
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

package dev.lru.audit;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.BooleanLiteral;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.OpAnd;
import org.springframework.expression.spel.ast.OpOr;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.SpelNodeImpl;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Questions about a parsed expression. It runs cold, at start-up, where loops cost much less than streams. */
final class SyntaxTree {

    static final Set<String> METHOD_NAME = Set.of("methodName", "#root.methodName", "method.name", "#root.method.name");

    /** The properties of Spring's root object, in each spelling that SpEL accepts. */
    private static final Pattern ROOT_PROPERTY = Pattern.compile(
            "(get)?(method|methodName|target|targetClass|args|caches|class)|hashCode|toString",
            Pattern.CASE_INSENSITIVE);

    private final SpelNode root;
    private final List<SpelNode> nodes = new ArrayList<>();

    /** The nodes outside every fallback and branch, where a null might be intended. */
    private final List<SpelNode> unguarded = new ArrayList<>();

    SyntaxTree(String expression) {
        root = new SpelExpressionParser().parseRaw(expression).getAST();
        collect(root, false);
    }

    /** Empty for an expression that does not parse. */
    static Optional<SyntaxTree> of(String expression) {
        try {
            return Optional.of(new SyntaxTree(expression));
        } catch (ExpressionException | IllegalStateException malformed) {
            return Optional.empty();
        }
    }

    SpelNode root() {
        return root;
    }

    private void collect(SpelNode node, boolean guarded) {
        nodes.add(node);
        if (!guarded) {
            unguarded.add(node);
        }
        boolean branches =
                node instanceof Elvis || node instanceof Ternary || node instanceof OpAnd || node instanceof OpOr;
        for (SpelNode child : children(node)) {
            collect(child, guarded || branches);
        }
    }

    /** The variables that the expression expects Spring to supply. */
    Set<String> variablesRead() {
        Set<String> read = new LinkedHashSet<>();
        List<String> own = new ArrayList<>(List.of("", "root", "this"));
        for (SpelNode node : nodes) {
            read.add(variableName(node));
            if (node instanceof Assign) {
                own.add(variableName(node.getChild(0)));
            }
        }
        read.removeAll(own);
        return read;
    }

    /** Each read of a variable with the steps that follow it, as in {@code #user.address.city}. */
    List<List<SpelNode>> paths() {
        List<List<SpelNode>> paths = new ArrayList<>();
        SpelNode head = null;
        for (SpelNode node : nodes) {
            List<SpelNode> steps = steps(node);
            // A chain's first step is the next node.
            if (!node.equals(head) && steps.get(0) instanceof VariableReference) {
                paths.add(steps);
                head = steps.get(0);
            }
        }
        return paths;
    }

    boolean isUnguarded(SpelNode node) {
        return unguarded.contains(node);
    }

    boolean readsArgs() {
        return nodes.stream().map(SpelNode::toStringAST).anyMatch(Set.of("args", "getArgs()")::contains);
    }

    boolean alwaysReads(String name) {
        return unguarded.stream().anyMatch(node -> variableName(node).equals(name));
    }

    /** Whether a null in that variable is the whole key, or is dereferenced without {@code ?.}. */
    boolean failsOnNull(String name) {
        return variableName(root).equals(name)
                || unguarded.stream()
                        .anyMatch(node -> node instanceof CompoundExpression
                                && variableName(node.getChild(0)).equals(name)
                                && !((SpelNodeImpl) node.getChild(1)).isNullSafe());
    }

    /** The property of the root object with which the expression starts, as {@code id} or {@code id.value} does. */
    Optional<String> rootProperty() {
        return rootProperty(root);
    }

    /** A property that Spring's root object lacks, where it is sure to be read: a parameter without its #, or text. */
    Optional<String> unknownRootProperty() {
        return unknownRootProperty(root);
    }

    private static Optional<String> unknownRootProperty(SpelNode node) {
        if (node instanceof OpPlus || node instanceof InlineList) {
            return children(node).stream()
                    .flatMap(child -> unknownRootProperty(child).stream())
                    .findFirst();
        }
        return rootProperty(node).filter(name -> !ROOT_PROPERTY.matcher(name).matches());
    }

    private static Optional<String> rootProperty(SpelNode node) {
        return steps(node).get(0) instanceof PropertyOrFieldReference property
                ? Optional.of(property.getName())
                : Optional.empty();
    }

    /** Whether arguments or the result decide the condition, and no constant or bean that could always say no. */
    boolean dependsOnlyOnTheCall() {
        for (SpelNode node : nodes) {
            boolean readsOutside = node instanceof BeanReference
                    || node instanceof TypeReference
                    || node instanceof BooleanLiteral
                    || node.toStringAST().equals("target");
            if (readsOutside) {
                return false;
            }
        }
        return !variablesRead().isEmpty();
    }

    /** The links of a chain such as {@code #user.address}, or else the node itself. */
    static List<SpelNode> steps(SpelNode node) {
        return node instanceof CompoundExpression ? children(node) : List.of(node);
    }

    /** The operands of {@code 'a' + #b + #c}, or else the node itself. */
    static List<SpelNode> summands(SpelNode node) {
        if (!(node instanceof OpPlus) || node.getChildCount() != 2) {
            return List.of(node);
        }
        List<SpelNode> summands = new ArrayList<>(summands(node.getChild(0)));
        summands.add(node.getChild(1));
        return summands;
    }

    static List<SpelNode> children(SpelNode node) {
        List<SpelNode> children = new ArrayList<>();
        for (int i = 0; i < node.getChildCount(); i++) {
            children.add(node.getChild(i));
        }
        return children;
    }

    /** Empty for any other kind of node. */
    static String variableName(SpelNode node) {
        return node instanceof VariableReference ? node.toStringAST().substring(1) : "";
    }
}

package dev.lru.intercept.audit;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.OpAnd;
import org.springframework.expression.spel.ast.OpOr;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.SpelNodeImpl;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Questions about a parsed expression. It runs cold, at start-up, where loops cost much less than streams. */
final class SyntaxTree {

    private final SpelNode root;
    private final List<SpelNode> nodes = new ArrayList<>();

    /** Those outside every fallback and branch, where a null might be intended. */
    private final List<SpelNode> unguarded = new ArrayList<>();

    SyntaxTree(String expression) {
        root = new SpelExpressionParser().parseRaw(expression).getAST();
        collect(root, false);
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

    /** The variables that it expects Spring to supply. */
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

    /** The paths such as {@code #user.address} whose values are the key or its elements, each as a list of names. */
    List<List<String>> keyPaths() {
        List<List<String>> paths = new ArrayList<>();
        for (SpelNode part : root instanceof InlineList ? children(root) : List.of(root)) {
            List<String> names = new ArrayList<>();
            for (SpelNode step : part instanceof CompoundExpression ? children(part) : List.of(part)) {
                boolean isFirst = names.isEmpty();
                names.add(
                        !isFirst && step instanceof PropertyOrFieldReference property
                                ? property.getName()
                                : variableName(step));
            }
            if (!names.contains("")) {
                paths.add(names);
            }
        }
        return paths;
    }

    private static List<SpelNode> children(SpelNode node) {
        List<SpelNode> children = new ArrayList<>();
        for (int i = 0; i < node.getChildCount(); i++) {
            children.add(node.getChild(i));
        }
        return children;
    }

    /** Empty for any other kind of node. */
    private static String variableName(SpelNode node) {
        return node instanceof VariableReference ? node.toStringAST().substring(1) : "";
    }
}

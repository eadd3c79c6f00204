package dev.lru.intercept.audit;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

/** Questions about a parsed expression. */
final class SyntaxTree {

    private final SpelNode root;

    SyntaxTree(String expression) {
        root = new SpelExpressionParser().parseRaw(expression).getAST();
    }

    /** The variables that it expects Spring to supply. */
    List<String> variablesRead() {
        Set<String> own = new HashSet<>(Set.of("root", "this"));
        nodes(root, true)
                .filter(Assign.class::isInstance)
                .forEach(assignment -> own.add(variableName(assignment.getChild(0))));
        return nodes(root, true)
                .filter(VariableReference.class::isInstance)
                .map(SyntaxTree::variableName)
                .filter(name -> !own.contains(name))
                .distinct()
                .toList();
    }

    boolean readsArgs() {
        return nodes(root, true).map(SpelNode::toStringAST).anyMatch(Set.of("args", "getArgs()")::contains);
    }

    /** Whether the variable is read outside every fallback and branch, where a null might be intended. */
    boolean alwaysReads(String name) {
        return nodes(root, false).anyMatch(node -> variableName(node).equals(name));
    }

    /** Whether a null in that variable is the whole key, or is dereferenced without {@code ?.}. */
    boolean failsOnNull(String name) {
        return variableName(root).equals(name)
                || nodes(root, false)
                        .anyMatch(node -> node instanceof CompoundExpression
                                && variableName(node.getChild(0)).equals(name)
                                && !((SpelNodeImpl) node.getChild(1)).isNullSafe());
    }

    /** The paths such as {@code #user.address} whose values are the key or its elements, each as a list of names. */
    List<List<String>> keyPaths() {
        return (root instanceof InlineList ? children(root) : Stream.of(root))
                .map(part -> part instanceof CompoundExpression ? children(part).toList() : List.of(part))
                .filter(steps -> steps.get(0) instanceof VariableReference
                        && steps.stream().skip(1).allMatch(PropertyOrFieldReference.class::isInstance))
                .map(steps -> steps.stream()
                        .map(step -> step instanceof PropertyOrFieldReference property
                                ? property.getName()
                                : variableName(step))
                        .toList())
                .toList();
    }

    private static Stream<SpelNode> nodes(SpelNode node, boolean intoBranches) {
        boolean branches =
                node instanceof Elvis || node instanceof Ternary || node instanceof OpAnd || node instanceof OpOr;
        if (branches && !intoBranches) {
            return Stream.empty();
        }
        return Stream.concat(Stream.of(node), children(node).flatMap(child -> nodes(child, intoBranches)));
    }

    private static Stream<SpelNode> children(SpelNode node) {
        return IntStream.range(0, node.getChildCount()).mapToObj(node::getChild);
    }

    /** Empty for any other kind of node. */
    private static String variableName(SpelNode node) {
        return node instanceof VariableReference ? node.toStringAST().substring(1) : "";
    }
}

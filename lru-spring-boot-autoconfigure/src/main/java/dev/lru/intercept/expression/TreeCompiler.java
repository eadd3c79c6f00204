package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.ConstructorReference;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.NullLiteral;
import org.springframework.expression.spel.ast.OpAnd;
import org.springframework.expression.spel.ast.OpDec;
import org.springframework.expression.spel.ast.OpEQ;
import org.springframework.expression.spel.ast.OpInc;
import org.springframework.expression.spel.ast.OpMinus;
import org.springframework.expression.spel.ast.OpNE;
import org.springframework.expression.spel.ast.OpOr;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.OperatorNot;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.StringUtils;

/** Translates SpEL's syntax tree into one term, or throws {@link Unsure} at a node that it does not know. */
final class TreeCompiler {

    /** Far below SpEL's own limit on operations, and the JVM's on the parameters of a method handle. */
    private static final int MAX_NODES = 200;

    private static final int MAX_OPERANDS = 32;

    private final CallScope scope;
    private final Function<String, @Nullable Object> singletons;
    private final EvaluationContext context = new StandardEvaluationContext();
    private int nodes;

    TreeCompiler(CallScope scope, Function<String, @Nullable Object> singletons) {
        this.scope = scope;
        this.singletons = singletons;
    }

    MethodHandle compile(SpelNode node) {
        if (++nodes > MAX_NODES || node.getChildCount() > MAX_OPERANDS) {
            throw new Unsure();
        }
        if (isConstant(node)) {
            return Handles.constant(Spel.valueOf(node, context));
        }
        if (node instanceof VariableReference variable) {
            return scope.variable(variable);
        }
        if (node instanceof CompoundExpression) {
            return path(children(node));
        }
        if (node instanceof InlineList) {
            MethodHandle list = helper("list").asCollector(Object[].class, node.getChildCount());
            return Handles.apply(list, compileAll(children(node)));
        }
        if (node instanceof Ternary) {
            return Handles.choose(truth(node.getChild(0)), compile(node.getChild(1)), compile(node.getChild(2)));
        }
        if (node instanceof Elvis) {
            return Handles.firstIf(helper("isPresent"), compile(node.getChild(0)), compile(node.getChild(1)));
        }
        if (node instanceof OperatorNot) {
            return not(truth(node.getChild(0)));
        }
        if (node instanceof Operator operator) {
            return operator(operator);
        }
        if (node instanceof ConstructorReference) {
            return construction(node);
        }
        return node instanceof BeanReference ? singleton(node) : rootMember(node);
    }

    /** Any other bean, or a name in quotes, is left to Spring's resolver. */
    private MethodHandle singleton(SpelNode reference) {
        String text = reference.toStringAST();
        Object bean = text.matches("@\\w+") ? singletons.apply(text.substring(1)) : null;
        if (bean == null) {
            throw new Unsure();
        }
        return Handles.constant(bean);
    }

    private static boolean isConstant(SpelNode node) {
        return node instanceof Literal
                || node instanceof TypeReference
                || (node instanceof InlineList list && list.isConstant())
                || (node instanceof OpMinus minus && minus.isNegativeNumberLiteral());
    }

    private MethodHandle operator(Operator node) {
        if (node instanceof OpAnd) {
            return Handles.choose(truth(node.getChild(0)), truth(node.getChild(1)), Handles.constant(false));
        }
        if (node instanceof OpOr) {
            return Handles.choose(truth(node.getChild(0)), Handles.constant(true), truth(node.getChild(1)));
        }
        if (node instanceof OpInc || node instanceof OpDec) {
            throw new Unsure();
        }
        if (isSum(node)) {
            return sum(node);
        }
        if ((node instanceof OpEQ || node instanceof OpNE) && node.getChild(1) instanceof NullLiteral) {
            MethodHandle isNull = Handles.apply(helper("isNull"), List.of(compile(node.getChild(0))));
            return node instanceof OpEQ ? isNull : not(isNull);
        }
        return linked(new OperatorLinker(node.getOperatorName(), context), compileAll(children(node)));
    }

    private static boolean isSum(SpelNode node) {
        return node instanceof OpPlus && node.getChildCount() == 2;
    }

    /** Takes {@code a + b + c} as one operation, so that it builds one string. */
    private MethodHandle sum(SpelNode node) {
        Deque<SpelNode> parts = new ArrayDeque<>();
        SpelNode left = node;
        for (; isSum(left); left = left.getChild(0)) {
            parts.addFirst(left.getChild(1));
        }
        parts.addFirst(left);
        List<Boolean> undeclared =
                parts.stream().map(TreeCompiler::hasNoDeclaredType).toList();
        return linked(new SumLinker(undeclared, context), compileAll(parts));
    }

    /** SpEL converts what a getter or method returns by its declared generic type, but other values by their class. */
    private static boolean hasNoDeclaredType(SpelNode node) {
        return node instanceof VariableReference || node instanceof InlineList;
    }

    private MethodHandle path(List<SpelNode> steps) {
        int first = CallScope.isRoot(steps.get(0)) ? 1 : 0;
        MethodHandle value = first == 1 ? rootMember(steps.get(1)) : compile(steps.get(0));
        for (int i = first + 1; i < steps.size(); i++) {
            value = step(value, steps.get(i), hasNoDeclaredType(steps.get(i - 1)));
        }
        return value;
    }

    private MethodHandle rootMember(SpelNode node) {
        if (node instanceof PropertyOrFieldReference property) {
            return scope.rootProperty(property.getName());
        }
        if (node instanceof MethodReference call
                && call.getChildCount() == 0
                && call.getName().matches("get[A-Z].*")) {
            return scope.rootProperty(StringUtils.uncapitalize(call.getName().substring("get".length())));
        }
        throw new Unsure();
    }

    private MethodHandle step(MethodHandle receiver, SpelNode node, boolean undeclared) {
        if (++nodes > MAX_NODES) {
            throw new Unsure();
        }
        List<MethodHandle> operands = new ArrayList<>(List.of(receiver));
        if (node instanceof PropertyOrFieldReference property) {
            return linked(onReceiver(property.isNullSafe(), new PropertyLinker(property.getName(), context)), operands);
        }
        if (node instanceof MethodReference call) {
            operands.addAll(compileAll(children(call)));
            return linked(onReceiver(call.isNullSafe(), new CallLinker(context).method(call.getName())), operands);
        }
        if (node instanceof Indexer indexer) {
            // In map[name], the bare name is the key itself.
            String bareKey = indexer.getChild(0) instanceof PropertyOrFieldReference key ? key.getName() : null;
            operands.add(bareKey != null ? Handles.constant(bareKey) : compile(indexer.getChild(0)));
            return linked(onReceiver(indexer.isNullSafe(), new IndexLinker(undeclared)), operands);
        }
        throw new Unsure();
    }

    private static InlineCache.Linker onReceiver(boolean nullSafe, InlineCache.Linker linker) {
        return operands -> {
            if (nullSafe && operands[0] == null) {
                return Handles.always(null, operands.length);
            }
            // Spring 7 looks inside an Optional after "?.", and Spring 6 does not.
            if (operands[0] == null || (nullSafe && operands[0] instanceof Optional)) {
                throw new Unsure();
            }
            return linker.link(operands);
        };
    }

    private MethodHandle construction(SpelNode node) {
        boolean isArray = !node.toStringAST().endsWith(")");
        if (isArray) {
            throw new Unsure();
        }
        Class<?> type = context.getTypeLocator().findType(node.getChild(0).toStringAST());
        List<MethodHandle> operands = new ArrayList<>(List.of(Handles.constant(type)));
        operands.addAll(compileAll(children(node).subList(1, node.getChildCount())));
        return linked(new CallLinker(context).constructor(type), operands);
    }

    private static MethodHandle linked(InlineCache.Linker linker, List<MethodHandle> operands) {
        if (operands.size() > MAX_OPERANDS) {
            throw new Unsure();
        }
        return Handles.apply(InlineCache.operation(operands.size(), linker), operands);
    }

    /** The node's value, if it is a boolean. Spring also converts text such as "yes". */
    private MethodHandle truth(SpelNode node) {
        return Handles.apply(helper("requireBoolean"), List.of(compile(node)));
    }

    private static MethodHandle not(MethodHandle truth) {
        return Handles.choose(truth, Handles.constant(false), Handles.constant(true));
    }

    private List<MethodHandle> compileAll(Collection<SpelNode> all) {
        return all.stream().map(this::compile).toList();
    }

    private static List<SpelNode> children(SpelNode node) {
        return IntStream.range(0, node.getChildCount()).mapToObj(node::getChild).toList();
    }

    private static MethodHandle helper(String name) {
        return Handles.find(MethodHandles.lookup(), name);
    }

    static Object requireBoolean(@Nullable Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        throw new Unsure();
    }

    static boolean isNull(@Nullable Object value) {
        return value == null;
    }

    static boolean isPresent(@Nullable Object value) {
        // Spring 7 looks inside an Optional before "?:", and Spring 6 does not.
        if (value instanceof Optional) {
            throw new Unsure();
        }
        return value != null && !"".equals(value);
    }

    static List<@Nullable Object> list(@Nullable Object[] elements) {
        List<@Nullable Object> list = new ArrayList<>(elements.length);
        for (int i = 0; i < elements.length; i++) {
            list.add(elements[i]);
        }
        return list;
    }
}

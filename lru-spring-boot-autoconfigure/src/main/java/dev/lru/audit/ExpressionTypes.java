package dev.lru.audit;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.core.ResolvableType;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Works out what an expression gives, from the declared types of what it reads. */
final class ExpressionTypes {

    private final CachedMethod cached;

    /** The type of the root object, where that is not Spring's own. */
    private final ResolvableType root;

    private ExpressionTypes(CachedMethod cached, ResolvableType root) {
        this.cached = cached;
        this.root = root;
    }

    /** Unknown for an expression that does not parse, which {@link ExpressionCheck} reports. */
    static KeyType of(CachedMethod cached, String expression) {
        return of(cached, expression, ResolvableType.NONE);
    }

    static KeyType of(CachedMethod cached, String expression, ResolvableType root) {
        ExpressionTypes types = new ExpressionTypes(cached, root);
        if (cached.isOneParameter(expression)) {
            return KeyType.of(types.variable(expression.substring(1)));
        }
        return SyntaxTree.of(expression).map(tree -> types.of(tree.root())).orElse(KeyType.UNKNOWN);
    }

    static KeyType of(CachedMethod cached, SpelNode node) {
        return new ExpressionTypes(cached, ResolvableType.NONE).of(node);
    }

    /** A property that is read from a class which does not declare it. */
    record MissingProperty(Class<?> owner, String name) {}

    /** The first step of a path that its declared types cannot take. Where they leave the class open, there is none. */
    static Optional<MissingProperty> missingProperty(CachedMethod cached, List<SpelNode> path) {
        ExpressionTypes types = new ExpressionTypes(cached, ResolvableType.NONE);
        ResolvableType type = types.step(ResolvableType.NONE, path.get(0));
        for (SpelNode step : path.subList(1, path.size())) {
            ResolvableType next = types.step(type, step);
            if (step instanceof PropertyOrFieldReference property
                    && next.equals(ResolvableType.NONE)
                    && showsItsProperties(type)) {
                return Optional.of(new MissingProperty(Types.boxed(type), property.getName()));
            }
            if (next.getType() instanceof TypeVariable) {
                // Only the variable's bound is known.
                break;
            }
            type = next;
        }
        return Optional.empty();
    }

    private static boolean showsItsProperties(ResolvableType type) {
        Class<?> owner = Types.boxed(type);
        // SpEL reads an array's length, a class's static members and, from Spring 7 on, what an Optional holds.
        return !Modifier.isAbstract(owner.getModifiers())
                && !owner.isArray()
                && !Set.of(Object.class, Class.class, Optional.class).contains(owner)
                && !Map.class.isAssignableFrom(owner)
                && (!owner.isEnum() || Types.isFinal(owner));
    }

    /** The type of a property, or {@link ResolvableType#NONE} if the class has none of that name. */
    static ResolvableType property(Class<?> owner, String name) {
        for (String getter : List.of(
                "get" + StringUtils.capitalize(name),
                "is" + StringUtils.capitalize(name),
                name,
                "get" + name,
                "is" + name)) {
            Method method = ReflectionUtils.findMethod(owner, getter);
            if (method != null) {
                return ResolvableType.forMethodReturnType(method, owner);
            }
        }
        Field field = ReflectionUtils.findField(owner, name);
        return field == null ? ResolvableType.NONE : ResolvableType.forField(field, owner);
    }

    private KeyType of(SpelNode node) {
        if (node instanceof Literal literal) {
            Object value = literal.getLiteralValue().getValue();
            return value == null ? KeyType.UNKNOWN : KeyType.ofConstant(value);
        }
        if (node instanceof InlineList) {
            return KeyType.composite(
                    List.class, SyntaxTree.children(node).stream().map(this::of).toList());
        }
        if (node instanceof OpPlus && node.getChildCount() == 2) {
            return sum(of(node.getChild(0)), of(node.getChild(1)));
        }
        if (SyntaxTree.METHOD_NAME.contains(node.toStringAST()) && root.equals(ResolvableType.NONE)) {
            return KeyType.ofConstant(cached.method().getName());
        }
        ResolvableType type = root;
        for (SpelNode step : SyntaxTree.steps(node)) {
            type = step(type, step);
        }
        return KeyType.of(type);
    }

    private static KeyType sum(KeyType left, KeyType right) {
        if (left.boxed() != String.class) {
            return right.boxed() == String.class ? KeyType.text("") : KeyType.UNKNOWN;
        }
        if (!left.constant()) {
            return left;
        }
        String prefix = left.prefix() + right.prefix();
        return right.constant() && right.parts() == null ? KeyType.ofConstant(prefix) : KeyType.text(prefix);
    }

    private ResolvableType step(ResolvableType owner, SpelNode step) {
        if (step instanceof VariableReference) {
            return variable(SyntaxTree.variableName(step));
        }
        if (step instanceof PropertyOrFieldReference property) {
            return property(owner.toClass(), property.getName());
        }
        Method method = step instanceof MethodReference call && call.getChildCount() == 0
                ? ReflectionUtils.findMethod(owner.toClass(), call.getName())
                : null;
        return method == null ? ResolvableType.NONE : ResolvableType.forMethodReturnType(method, owner.toClass());
    }

    private ResolvableType variable(String name) {
        if (name.equals("result")) {
            // Whether Spring unwraps an Optional or a Flux for #result depends on the operation.
            ResolvableType returned = cached.returnType();
            return cached.isBulk() || Types.contentOf(returned).equals(returned)
                    ? cached.valueType()
                    : ResolvableType.NONE;
        }
        List<ResolvableType> parameters = cached.parameterTypes();
        int position = cached.variables().getOrDefault(name, parameters.size());
        // Spring spreads the last argument of a varargs method.
        int known = parameters.size() - (cached.method().isVarArgs() ? 1 : 0);
        return position < known ? parameters.get(position) : ResolvableType.NONE;
    }
}

package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.AccessException;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.support.ReflectivePropertyAccessor;

/** Links {@code receiver.name}. It extends SpEL's accessor to learn which getter or field that one would read. */
final class PropertyLinker extends ReflectivePropertyAccessor implements InlineCache.Linker {

    private final String name;
    private final EvaluationContext context;

    PropertyLinker(String name, EvaluationContext context) {
        this.name = name;
        this.context = context;
    }

    @Override
    public MethodHandle link(@Nullable Object[] operands) throws AccessException, IllegalAccessException {
        Object receiver = Objects.requireNonNull(operands[0]);
        boolean isClass = receiver instanceof Class;
        Class<?> type = Members.searchedClass(receiver);
        if (type.isArray() && name.equals("length") && !isClass) {
            return MethodHandles.arrayLength(type);
        }
        if (type.isArray() || !canRead(context, receiver, name)) {
            throw new Unsure();
        }
        Method getter = findGetterForProperty(name, type, isClass);
        if (getter == null && isClass) {
            getter = findGetterForProperty(name, Class.class, false);
        }
        if (getter != null) {
            return Members.of(getter, receiver);
        }
        Field field = findField(name, type, isClass);
        if (field == null) {
            throw new Unsure();
        }
        return Members.of(field, receiver);
    }
}

package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.strategy.StdInstantiatorStrategy;
import org.springframework.util.ReflectionUtils;

/**
 * Writes every field of an ordinary object, transient ones too, and runs no constructor to read it. Kryo's own
 * serializer for fields uses {@code Unsafe}, about which JDK 24 and later print a warning.
 */
final class FieldsSerializer extends Serializer<Object> {

    private final Field[] fields;
    private final List<Field> constants;
    private final ObjectInstantiator<?> instantiator;

    FieldsSerializer(Class<?> type) {
        // An id comes before the associations, since a cycle may ask for the object's hash code while those are read.
        fields = ClassShapes.ownHierarchyOf(type)
                .flatMap(ClassShapes::fieldsDeclaredBy)
                .sorted(Comparator.comparing(field -> !ImmutableValues.includeAllOf(field.getType())))
                .toArray(Field[]::new);
        constants = constantsOf(type, fields);
        Arrays.stream(fields).forEach(field -> field.setAccessible(true));
        constants.forEach(field -> field.setAccessible(true));
        instantiator = new StdInstantiatorStrategy().newInstantiatorOf(type);
    }

    /** Singletons, such as Kotlin's objects, are compared by identity, and so must come back as themselves. */
    private static List<Field> constantsOf(Class<?> type, Field[] fields) {
        boolean closed = Arrays.stream(fields).allMatch(field -> Modifier.isFinal(field.getModifiers()))
                && Arrays.stream(type.getDeclaredConstructors())
                        .allMatch(each -> each.isSynthetic() || Modifier.isPrivate(each.getModifiers()));
        return Arrays.stream(type.getDeclaredFields())
                .filter(field ->
                        (closed || fields.length == 0) && field.getType().isAssignableFrom(type))
                .filter(field -> Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers()))
                .toList();
    }

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        Field constant = constantHolding(value);
        output.writeBoolean(constant != null);
        if (constant != null) {
            output.writeString(constant.getName());
            return;
        }
        for (Field field : fields) {
            kryo.writeClassAndObject(output, ReflectionUtils.getField(field, value));
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        if (input.readBoolean()) {
            String name = input.readString();
            return constants.stream()
                    .filter(constant -> constant.getName().equals(name))
                    .map(constant -> ReflectionUtils.getField(constant, null))
                    .findAny()
                    .orElseThrow(() -> new UnfitValueException(type, "has lost a constant since the value was stored"));
        }
        Object value = instantiator.newInstance();
        kryo.reference(value);
        for (Field field : fields) {
            ReflectionUtils.setField(field, value, kryo.readClassAndObject(input));
        }
        return value;
    }

    @Override
    public Object copy(Kryo kryo, Object original) {
        if (constantHolding(original) != null) {
            return original;
        }
        Object copy = instantiator.newInstance();
        kryo.reference(copy);
        for (Field field : fields) {
            ReflectionUtils.setField(field, copy, kryo.copy(ReflectionUtils.getField(field, original)));
        }
        return copy;
    }

    private @Nullable Field constantHolding(Object value) {
        for (Field constant : constants) {
            if (ReflectionUtils.getField(constant, null) == value) {
                return constant;
            }
        }
        return null;
    }
}

package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Writes a record's fields, and reads them through its canonical constructor. Kryo's own serializer for records writes
 * what the accessors return, which may be something else.
 */
final class ComponentsSerializer extends Serializer<Object> {

    private final Class<?> type;
    private final Field[] fields;
    private final Constructor<?> constructor;

    ComponentsSerializer(Class<?> type) {
        this.type = type;
        fields = KeyFields.componentFields(type);
        setImmutable(Arrays.stream(fields).map(Field::getType).allMatch(ImmutableValues::includeAllOf));
        try {
            constructor = ReflectionUtils.accessibleConstructor(
                    type, Arrays.stream(fields).map(Field::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException impossible) {
            throw new KryoException(impossible);
        }
    }

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        for (Field field : fields) {
            kryo.writeClassAndObject(output, ReflectionUtils.getField(field, value));
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> named) {
        Object[] components = new Object[fields.length];
        for (int i = 0; i < components.length; i++) {
            components[i] = kryo.readClassAndObject(input);
        }
        return make(kryo, components);
    }

    /** A record of immutable parts is immutable, and is its own copy. */
    @Override
    public Object copy(Kryo kryo, Object original) {
        if (isImmutable()) {
            return original;
        }
        Object[] components = new Object[fields.length];
        for (int i = 0; i < components.length; i++) {
            components[i] = kryo.copy(ReflectionUtils.getField(fields[i], original));
        }
        return make(kryo, components);
    }

    private Object make(Kryo kryo, Object[] components) {
        Object value;
        try {
            value = constructor.newInstance(components);
        } catch (ReflectiveOperationException refused) {
            throw new UnfitValueException(type, "has a constructor that refuses the record's own components");
        }
        for (int i = 0; i < components.length && ((StrictKryo) kryo).checking; i++) {
            if (isChanged(components[i], ReflectionUtils.getField(fields[i], value))) {
                throw new UnfitValueException(type, "has a constructor that changes '" + fields[i].getName() + "'");
            }
        }
        return value;
    }

    /** A defensive copy is no change, though it may not be equal. */
    private static boolean isChanged(@Nullable Object given, @Nullable Object kept) {
        if (given instanceof Collection<?> before && kept instanceof Collection<?> after) {
            return before.size() != after.size();
        }
        return (given == null || ImmutableValues.includeAllOf(given.getClass())) && !Objects.equals(given, kept);
    }
}

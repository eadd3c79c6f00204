package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes one object by Java serialization. The objects that it refers to are left to Kryo, so they need not be {@code
 * Serializable}, and their shapes are checked. In Java's stream, the text of a number stands for each of those parts.
 */
final class SerialFormSerializer extends Serializer<Object> {

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        List<Class<?>> classes = new ArrayList<>();
        List<Object> parts = new ArrayList<>();
        byte[] bytes = serialize(value, classes, parts);
        output.writeVarInt(classes.size(), true);
        classes.forEach(type -> kryo.writeClass(output, type));
        Marshaller.writeAll(kryo, output, parts.toArray());
        output.writeVarInt(bytes.length, true);
        output.writeBytes(bytes);
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        List<Class<?>> classes = new ArrayList<>();
        for (int left = input.readVarInt(true); left > 0; left--) {
            classes.add(kryo.readClass(input).getType());
        }
        Object[] parts = Marshaller.readAll(kryo, input);
        return deserialize(input.readBytes(input.readVarInt(true)), classes, parts);
    }

    @Override
    public Object copy(Kryo kryo, Object original) {
        List<Class<?>> classes = new ArrayList<>();
        List<Object> parts = new ArrayList<>();
        byte[] bytes = serialize(original, classes, parts);
        return deserialize(bytes, classes, Duplicator.copyAll(kryo, parts.toArray()));
    }

    /** Adds the classes and the parts that the bytes refer to. */
    private static byte[] serialize(Object value, List<Class<?>> classes, List<Object> parts) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new Writing(bytes, classes, parts)) {
            stream.writeObject(value);
        } catch (IOException refused) {
            throw new UnfitValueException(value.getClass(), "refuses to be serialized");
        }
        return bytes.toByteArray();
    }

    private static Object deserialize(byte[] bytes, List<Class<?>> classes, Object[] parts) {
        try (ObjectInputStream stream = new Reading(bytes, classes, parts)) {
            return stream.readObject();
        } catch (IOException | ClassNotFoundException failure) {
            throw new KryoException(failure);
        }
    }

    private static final class Writing extends ObjectOutputStream {

        private final List<Class<?>> classes;
        private final List<Object> parts;
        private boolean pastRoot;

        Writing(ByteArrayOutputStream bytes, List<Class<?>> classes, List<Object> parts) throws IOException {
            super(bytes);
            this.classes = classes;
            this.parts = parts;
            enableReplaceObject(true);
        }

        @Override
        protected void annotateClass(Class<?> type) {
            classes.add(type);
        }

        @Override
        protected Object replaceObject(Object object) {
            if (!pastRoot && !(object instanceof String)) {
                pastRoot = true;
                return object;
            }
            parts.add(object);
            return Integer.toString(parts.size() - 1);
        }
    }

    private static final class Reading extends ObjectInputStream {

        private final List<Class<?>> classes;
        private final Object[] parts;

        Reading(byte[] bytes, List<Class<?>> classes, Object[] parts) throws IOException {
            super(new ByteArrayInputStream(bytes));
            this.classes = classes;
            this.parts = parts;
            enableResolveObject(true);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            for (Class<?> named : classes) {
                if (named.getName().equals(description.getName())) {
                    return named;
                }
            }
            return super.resolveClass(description);
        }

        @Override
        protected Object resolveObject(Object object) {
            return object instanceof String number ? parts[Integer.parseInt(number)] : object;
        }
    }
}

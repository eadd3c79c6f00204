package dev.lru.codec;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.instantiator.basic.ConstructorInstantiator;

/** Kryo, set up to bring a value back as it was or to fail. One thread uses it at a time. */
@SuppressWarnings("rawtypes") // Kryo's own signatures are raw.
final class Marshaller extends Kryo {

    /** This many nested objects fit on a small stack. */
    static final int MAX_DEPTH = 500;

    private static final int FIRST_BUFFER_BYTES = 4096;
    private static final int LARGEST_KEPT_BUFFER_BYTES = 256 << 10;

    private final References references = new References();
    private final Output output;
    private final Input input = new Input();

    /** Null if the bytes are for other JVMs. */
    private final @Nullable PassedOn passedOn;

    private boolean checking;

    /** The class loader is null for a marshaller that only duplicates. */
    Marshaller(@Nullable ClassLoader classLoader) {
        super(classLoader == null ? new NumberingResolver() : new ShapeCheckingResolver(), null);
        if (classLoader != null) {
            setClassLoader(classLoader);
            output = new Output(FIRST_BUFFER_BYTES, ValueCodec.MAX_BYTES);
            passedOn = null;
        } else {
            output = new Output(FIRST_BUFFER_BYTES, -1);
            passedOn = new PassedOn();
            register(String.class, passedOn);
        }
        setReferenceResolver(references);
        setRegistrationRequired(false);
        setAutoReset(false);
        // Otherwise a final class is not named in the bytes, and so its shape is not checked.
        setOptimizedGenerics(false);
    }

    /** Only the JDK's public collections are made in this way. Kryo's default would try to generate a class for each. */
    @Override
    protected ObjectInstantiator newInstantiator(Class type) {
        return new ConstructorInstantiator<>((Class<?>) type);
    }

    byte[] encode(@Nullable Object value) {
        write(value);
        byte[] bytes = output.toBytes();
        releaseLargeBuffer();
        Object unused = read(bytes, bytes.length, true);
        return bytes;
    }

    @Nullable
    Object decode(byte[] bytes, int length) {
        return read(bytes, length, false);
    }

    @Nullable
    Object duplicate(Object value, boolean check) {
        write(value);
        byte[] bytes = output.getBuffer();
        int length = output.position();
        releaseLargeBuffer();
        Object copy = read(bytes, length, check);
        requireNonNull(passedOn).parts = new ArrayList<>();
        return copy;
    }

    /** Whether this is a value's first reading, in which serializers make sure that the value comes back as it was. */
    boolean isChecking() {
        return checking;
    }

    static void writeAll(Kryo kryo, Output output, Object[] parts) {
        output.writeVarInt(parts.length, true);
        for (Object part : parts) {
            kryo.writeClassAndObject(output, part);
        }
    }

    static Object[] readAll(Kryo kryo, Input input) {
        Object[] parts = new Object[input.readVarInt(true)];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = kryo.readClassAndObject(input);
        }
        return parts;
    }

    private void write(@Nullable Object value) {
        output.reset();
        writeClassAndObject(output, value);
        reset();
    }

    private @Nullable Object read(byte[] bytes, int length, boolean check) {
        checking = check;
        input.setBuffer(bytes, 0, length);
        Object value = readClassAndObject(input);
        if (check) {
            references.checkHashing();
        }
        input.setBuffer(output.getBuffer());
        reset();
        return value;
    }

    private void releaseLargeBuffer() {
        if (output.getBuffer().length > LARGEST_KEPT_BUFFER_BYTES) {
            output.setBuffer(new byte[FIRST_BUFFER_BYTES], output.getMaxCapacity());
        }
    }

    @Override
    public Serializer getDefaultSerializer(Class type) {
        Serializer<?> chosen =
                passedOn != null && ImmutableValues.includeAllOf(type) ? passedOn : SerializerChoice.of(type);
        return chosen != null ? chosen : super.getDefaultSerializer(type);
    }

    /** Gives a duplicate the very immutable parts that its original has. */
    private static final class PassedOn extends Serializer<Object> {

        List<Object> parts = new ArrayList<>();

        @Override
        public void write(Kryo kryo, Output output, Object part) {
            output.writeVarInt(parts.size(), true);
            parts.add(part);
        }

        @Override
        public Object read(Kryo kryo, Input input, Class<?> type) {
            return parts.get(input.readVarInt(true));
        }
    }

    /** Knows a class by a number, so that it needs no name and may be of any class loader. */
    private static final class NumberingResolver extends DefaultClassResolver {

        @Override
        public Registration registerImplicit(Class type) {
            return kryo.register(type);
        }
    }

    /** Keeps the identity of objects that a value refers to twice. */
    private final class References extends MapReferenceResolver {

        @Override
        public boolean useReferences(Class type) {
            // A stand-in's identity is that of the object which is written for it.
            return !ImmutableValues.includeAllOf(type) && !(getSerializer(type) instanceof StandInSerializer);
        }

        @Override
        public int addWrittenObject(Object object) {
            if (getDepth() > MAX_DEPTH) {
                throw new UnfitValueException(object.getClass(), "is nested more than " + MAX_DEPTH + " deep");
            }
            return super.addWrittenObject(object);
        }

        @Override
        public Object getReadObject(Class type, int id) {
            Object known = super.getReadObject(type, id);
            if (known == null) {
                throw new UnfitValueException(type, "refers to itself, but cannot be made before its parts");
            }
            return known;
        }

        /** In a cycle, an object may enter a set before the fields that its hash code rests on are filled. */
        void checkHashing() {
            for (Object read : readObjects) {
                Object keys = read instanceof Map<?, ?> map ? map.keySet() : read;
                if (keys instanceof Set<?> set && !set.stream().allMatch(set::contains)) {
                    throw new UnfitValueException(read.getClass(), "would not find its own elements");
                }
            }
        }
    }
}

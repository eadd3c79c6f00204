package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes values as bytes for other JVMs, and reads them. */
final class Marshaller extends StrictKryo {

    private static final int FIRST_BUFFER_BYTES = 4096;
    private static final int LARGEST_KEPT_BUFFER_BYTES = 256 << 10;

    private final References references = new References();
    private final Output output = new Output(FIRST_BUFFER_BYTES, ValueCodec.MAX_BYTES);
    private final Input input = new Input();

    Marshaller(ClassLoader classLoader) {
        super(new ShapeCheckingResolver());
        setClassLoader(classLoader);
        setReferenceResolver(references);
        setAutoReset(false);
        // Otherwise a final class is not named in the bytes, and so its shape is not checked.
        setOptimizedGenerics(false);
    }

    byte[] encode(@Nullable Object value) {
        output.reset();
        writeClassAndObject(output, value);
        reset();
        byte[] bytes = output.toBytes();
        if (output.getBuffer().length > LARGEST_KEPT_BUFFER_BYTES) {
            output.setBuffer(new byte[FIRST_BUFFER_BYTES], output.getMaxCapacity());
        }
        Object unused = read(bytes, bytes.length, true);
        return bytes;
    }

    @Nullable
    Object decode(byte[] bytes, int length) {
        return read(bytes, length, false);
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

    private @Nullable Object read(byte[] bytes, int length, boolean check) {
        checking = check;
        input.setBuffer(bytes, 0, length);
        Object value = readClassAndObject(input);
        if (check) {
            checkHashing(references.read());
        }
        input.setBuffer(output.getBuffer());
        reset();
        return value;
    }

    /** Keeps the identity of objects that a value refers to twice. */
    @SuppressWarnings("rawtypes") // Kryo's own signatures are raw.
    private final class References extends MapReferenceResolver {

        @Override
        public boolean useReferences(Class type) {
            if (type == Locale.class) {
                // It is slow to write, and each of JdbcTemplate's rows has it.
                return true;
            }
            // A stand-in's identity is that of the object which is written for it.
            return !ImmutableValues.includeAllOf(type) && !(getSerializer(type) instanceof StandInSerializer);
        }

        @Override
        public int addWrittenObject(Object object) {
            checkDepth(object, getDepth());
            return super.addWrittenObject(object);
        }

        @Override
        public Object getReadObject(Class type, int id) {
            Object known = super.getReadObject(type, id);
            if (known == null) {
                throw neededBeforeMade(type);
            }
            return known;
        }

        List<Object> read() {
            return readObjects;
        }
    }
}

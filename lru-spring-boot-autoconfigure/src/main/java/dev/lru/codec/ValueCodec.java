package dev.lru.codec;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into bytes that another JVM can read. It is thread-safe. Decoding makes objects of whatever classes the
 * bytes name, so bytes from outside must be authenticated first.
 */
public final class ValueCodec {

    public static final int MAX_BYTES = 8 << 20;

    /** Goes into the checksum. Raise it with any change to how a class is written. */
    private static final int FORMAT = 1;

    private final KryoPool<Marshaller> marshallers;

    /**
     * @param classLoader finds the classes of values
     * @throws IllegalStateException if Kryo is missing. The message names the dependency to add.
     */
    public ValueCodec(ClassLoader classLoader) {
        KryoLibrary.require();
        marshallers = new KryoPool<>(() -> new Marshaller(classLoader));
    }

    /**
     * Writes the value, and reads it back once to be sure that it can be read.
     *
     * @throws UnfitValueException if the value is too large or too deep, or would not come back as it is
     */
    public byte[] encode(@Nullable Object value) {
        byte[] body = marshallers.use(marshaller -> marshaller.encode(value));
        return ByteBuffer.wrap(Arrays.copyOf(body, body.length + Integer.BYTES))
                .putInt(body.length, checksum(body, body.length))
                .array();
    }

    /**
     * Reads what {@link #encode} wrote, here or in another JVM.
     *
     * @throws UnfitValueException if the bytes are damaged, or a class in them is missing or has changed its shape
     */
    public @Nullable Object decode(byte[] bytes) {
        int length = bytes.length - Integer.BYTES;
        if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
            throw new UnfitValueException("The stored value is damaged, or has the format of another release");
        }
        return marshallers.<@Nullable Object>use(marshaller -> marshaller.decode(bytes, length));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(FORMAT);
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}

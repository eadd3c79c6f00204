package dev.lru.invalidation;

import dev.lru.codec.SerializedFields;
import dev.lru.freshness.guard.Peers;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a value to 64 bits of the SHA-256 of its serialized form, in which a {@link StableForm} stands for each part
 * that has one. Nothing is ever deserialized.
 *
 * <p>The risks are the reverse of {@link KeyDigest}'s. The same value with two digests costs a miss, whereas two values
 * with one digest leave a stale copy. So this reads more than {@code equals} compares, such as a list's class and a
 * timestamp's nanoseconds, and uses a hash that can neither be steered nor run backwards.
 */
final class ValueDigest {

    static final int MAX_BYTES = 1 << 20;

    private ValueDigest() {}

    /** Returns the value's digest, or {@link Peers#NO_DIGEST}. Never throws. */
    static long of(@Nullable Object value) {
        try {
            MessageDigest hash = MessageDigest.getInstance("SHA-256");
            try (Serializer out = new Serializer(hash)) {
                out.writeObject(out.stableForm.of(value));
            }
            long digest = ByteBuffer.wrap(hash.digest()).getLong();
            return digest == Peers.NO_DIGEST ? 1 : digest;
        } catch (IOException | NoSuchAlgorithmException | RuntimeException | Error none) {
            // A long chain of objects overflows the stack, and the value's own writeObject may throw anything.
            return Peers.NO_DIGEST;
        }
    }

    private static final class Serializer extends ObjectOutputStream {

        final StableForm stableForm = new StableForm();
        private final Map<Object, Object> constants = new HashMap<>();

        Serializer(MessageDigest hash) throws IOException {
            super(new LimitedSink(hash));
            enableReplaceObject(true);
        }

        @Override
        protected @Nullable Object replaceObject(Object part) throws IOException {
            if (part instanceof String text && text.length() > MAX_BYTES) {
                throw new NotSerializableException("The value is too large");
            } else if (part instanceof String || part instanceof Long || part instanceof Integer) {
                // The stream refers back to an object that it has seen, so an equal copy would read differently.
                return constants.computeIfAbsent(part, first -> first);
            }
            Object form = stableForm.of(part);
            if (form != null && !SerializedFields.coverAllStateOf(form.getClass())) {
                throw new NotSerializableException(form.getClass().getName());
            }
            return form;
        }
    }

    private static final class LimitedSink extends OutputStream {

        private final MessageDigest hash;
        private long written;

        LimitedSink(MessageDigest hash) {
            this.hash = hash;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            written += length;
            if (written > MAX_BYTES) {
                throw new NotSerializableException("The value is too large");
            }
            hash.update(bytes, offset, length);
        }
    }
}

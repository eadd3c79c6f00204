package dev.lru.codec;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes a key as bytes that are the same in any JVM, and that no different key has. A form is known by the position
 * at which it begins. Each piece has a tag and a known length, so two sequences of pieces never read alike.
 */
public final class StableKeys extends KeyWalk {

    private static final byte TYPE = -1;
    private static final byte WORD = -2;
    private static final byte CHARACTERS = -3;
    private static final byte END_OF_PART = -4;

    private ByteBuffer bytes = ByteBuffer.allocate(64);

    private StableKeys() {}

    /** Returns the key's canonical form, or null if the key has no stable form. Never throws. */
    public static byte @Nullable [] bytesOf(Object key) {
        StableKeys walk = new StableKeys();
        long unused = walk.walk(key);
        return walk.isStable() ? Arrays.copyOf(walk.bytes.array(), walk.bytes.position()) : null;
    }

    @Override
    protected long open(int kind) {
        int start = bytes.position();
        withRoomFor(1).put((byte) kind);
        return start;
    }

    @Override
    protected long open(Class<?> type) {
        long form = text(open(TYPE), type.getName());
        if (type.isRecord()) {
            // Another release may have swapped or renamed the components.
            add(form, ClassShapes.of(type));
        }
        return form;
    }

    @Override
    protected long add(long form, long word) {
        withRoomFor(1 + Long.BYTES).put(WORD).putLong(word);
        return form;
    }

    /** Not as UTF-8, which writes every unpaired surrogate as the same question mark. */
    @Override
    protected long text(long form, String text) {
        ByteBuffer room = withRoomFor(1 + Integer.BYTES + Math.multiplyExact(text.length(), Character.BYTES));
        room.put(CHARACTERS).putInt(text.length());
        for (int i = 0; i < text.length(); i++) {
            room.putChar(text.charAt(i));
        }
        return form;
    }

    @Override
    protected long nest(long form, long part) {
        withRoomFor(1).put(END_OF_PART);
        return form;
    }

    @Override
    protected long nestInAnyOrder(long form, long[] parts) {
        if (!isStable()) {
            return form;
        }
        byte[][] members = new byte[parts.length][];
        for (int i = parts.length - 1; i >= 0; i--) {
            members[i] = Arrays.copyOfRange(bytes.array(), (int) parts[i], bytes.position());
            bytes.position((int) parts[i]);
        }
        Arrays.sort(members, Arrays::compare);
        add(form, members.length);
        for (byte[] member : members) {
            withRoomFor(member.length + 1).put(member).put(END_OF_PART);
        }
        return form;
    }

    @Override
    protected long refine(long form, String detail) {
        return text(form, detail);
    }

    private ByteBuffer withRoomFor(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(2 * bytes.position() + more).put(bytes.flip());
        }
        return bytes;
    }
}

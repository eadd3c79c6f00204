package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies a value from object to object, with the serializers that would write it. Kryo's own bookkeeping for copies loses
 * the identity of an object that is made after its parts, such as a record, so this class keeps its own.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Kryo's own signatures are raw.
final class Duplicator extends StrictKryo {

    private static final Object UNMADE = new Object();

    private IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

    /** The original whose serializer is running, until that has named its copy. */
    private @Nullable Object unnamed;

    private int depth;

    Duplicator() {
        super(new DefaultClassResolver());
    }

    @Nullable
    Object duplicate(Object value, boolean check) {
        checking = check;
        Object copy = copy(value);
        if (check) {
            checkHashing(copies.values());
        }
        // The next value of this cache is likely to have as many parts.
        copies = new IdentityHashMap<>(copies.size());
        return copy;
    }

    @Override
    public <T extends @Nullable Object> T copy(T original) {
        if (original == null || ImmutableValues.includeAllOf(original.getClass())) {
            return original;
        }
        Serializer<T> serializer = getSerializer(original.getClass());
        if (serializer.isImmutable() || serializer instanceof StandInSerializer) {
            return serializer.copy(this, original);
        }
        Object known = copies.get(original);
        if (known == UNMADE) {
            throw neededBeforeMade(original.getClass());
        } else if (known != null) {
            return (T) known;
        } else if (checking) {
            copies.put(original, UNMADE);
        }
        checkDepth(original, ++depth);
        Object outer = unnamed;
        unnamed = original;
        T copy = serializer.copy(this, original);
        reference(copy);
        unnamed = outer;
        depth--;
        return copy;
    }

    static Object[] copyAll(Kryo kryo, Object[] parts) {
        Object[] copies = new Object[parts.length];
        Arrays.setAll(copies, i -> kryo.copy(parts[i]));
        return copies;
    }

    /** A serializer names its copy before it fills it, so that a cycle finds it. */
    @Override
    public void reference(Object copy) {
        if (unnamed != null) {
            copies.put(unnamed, copy);
            unnamed = null;
        }
    }

    /** Kryo's serializer for maps makes its copy here, and does not name it. */
    @Override
    public <T> T newInstance(Class<T> type) {
        T copy = super.newInstance(type);
        reference(copy);
        return copy;
    }
}

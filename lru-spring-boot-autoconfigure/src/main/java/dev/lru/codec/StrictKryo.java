package dev.lru.codec;

import com.esotericsoftware.kryo.ClassResolver;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.instantiator.basic.ConstructorInstantiator;

/** Kryo, set up to bring a value back as it was or to fail. One thread uses it at a time. */
@SuppressWarnings("rawtypes") // Kryo's own signatures are raw.
abstract class StrictKryo extends Kryo {

    /** This many nested objects fit on a small stack. */
    static final int MAX_DEPTH = 500;

    /** Whether the value is being made for the first time, so that serializers must check that it is as it was. */
    boolean checking;

    StrictKryo(ClassResolver classes) {
        super(classes, null);
        setRegistrationRequired(false);
    }

    /** Only the JDK's public collections are made in this way. Kryo's default would try to generate a class for each. */
    @Override
    protected ObjectInstantiator newInstantiator(Class type) {
        return new ConstructorInstantiator<>((Class<?>) type);
    }

    @Override
    public Serializer getDefaultSerializer(Class type) {
        Serializer<?> chosen = SerializerChoice.of(type);
        return chosen != null ? chosen : super.getDefaultSerializer(type);
    }

    static void checkDepth(Object object, int depth) {
        if (depth > MAX_DEPTH) {
            throw new UnfitValueException(object.getClass(), "is nested more than " + MAX_DEPTH + " deep");
        }
    }

    static UnfitValueException neededBeforeMade(Class<?> type) {
        return new UnfitValueException(type, "refers to itself, but cannot be made before its parts");
    }

    /** In a cycle, an object may enter a set before the fields that its hash code rests on are filled. */
    static void checkHashing(Collection<Object> made) {
        for (Object object : made) {
            Object keys = object instanceof Map<?, ?> map ? map.keySet() : object;
            if (keys instanceof Set<?> set && !set.stream().allMatch(set::contains)) {
                throw new UnfitValueException(object.getClass(), "would not find its own elements");
            }
        }
    }
}

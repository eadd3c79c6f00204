package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.function.UnaryOperator;

/** Writes a plainer object in the place of a view or a wrapper. The plainer object is what comes back. */
final class StandInSerializer extends Serializer<Object> {

    private final UnaryOperator<Object> standIn;

    StandInSerializer(UnaryOperator<Object> standIn) {
        this.standIn = standIn;
    }

    /** Fails only for an instance, since the class may be named as another's superclass or as an array's element. */
    static StandInSerializer refusing(String reason) {
        return new StandInSerializer(value -> {
            throw new UnfitValueException(value.getClass(), reason);
        });
    }

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        kryo.writeClassAndObject(output, standIn.apply(value));
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        return kryo.readClassAndObject(input);
    }

    @Override
    public Object copy(Kryo kryo, Object original) {
        return kryo.copy(standIn.apply(original));
    }
}

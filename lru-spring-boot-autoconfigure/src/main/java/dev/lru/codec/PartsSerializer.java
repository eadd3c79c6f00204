package dev.lru.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.function.Function;

/** For an object that can be made only once all its parts are there. */
final class PartsSerializer<T> extends Serializer<T> {

    private final Function<T, Object[]> partsOf;
    private final Function<Object[], T> make;

    PartsSerializer(Function<T, Object[]> partsOf, Function<Object[], T> make) {
        this.partsOf = partsOf;
        this.make = make;
    }

    @Override
    public void write(Kryo kryo, Output output, T value) {
        Marshaller.writeAll(kryo, output, partsOf.apply(value));
    }

    @Override
    public T read(Kryo kryo, Input input, Class<? extends T> type) {
        return make.apply(Marshaller.readAll(kryo, input));
    }

    @Override
    public T copy(Kryo kryo, T original) {
        return make.apply(Duplicator.copyAll(kryo, partsOf.apply(original)));
    }
}

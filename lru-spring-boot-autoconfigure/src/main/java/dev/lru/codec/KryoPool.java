package dev.lru.codec;

import com.esotericsoftware.kryo.io.KryoBufferOverflowException;
import com.esotericsoftware.kryo.util.Pool;
import dev.lru.core.load.Classes;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Lends a Kryo to one thread at a time. A thread-local one would be made anew for each virtual thread. */
final class KryoPool<K extends StrictKryo> extends Pool<K> {

    private static final int MOST_KEPT = 4 * Runtime.getRuntime().availableProcessors();

    static {
        Classes.initialize(
                ClassShapes.class,
                ImmutableValues.class,
                JdkSerializers.class,
                KeyFields.class,
                SerializedFields.class,
                SerializerChoice.class);
    }

    private final Supplier<K> maker;

    KryoPool(Supplier<K> maker) {
        super(true, false, MOST_KEPT);
        this.maker = maker;
        // Kryo's own classes must not be initialised near the end of a stack either.
        free(maker.get());
    }

    @Override
    protected K create() {
        return maker.get();
    }

    /** A Kryo that fails is dropped, since it does not clear all its state after a failure. */
    <T extends @Nullable Object> T use(Function<K, T> action) {
        K kryo = obtain();
        try {
            T result = action.apply(kryo);
            free(kryo);
            return result;
        } catch (RuntimeException | LinkageError | StackOverflowError failure) {
            throw explain(NestedExceptionUtils.getMostSpecificCause(failure));
        }
    }

    private static UnfitValueException explain(Throwable cause) {
        if (cause instanceof UnfitValueException unfit) {
            return unfit;
        } else if (cause instanceof KryoBufferOverflowException) {
            return new UnfitValueException("The value takes more than " + (ValueCodec.MAX_BYTES >> 20) + " MB");
        }
        return new UnfitValueException(
                "Writing or reading the value threw " + cause.getClass().getName());
    }
}

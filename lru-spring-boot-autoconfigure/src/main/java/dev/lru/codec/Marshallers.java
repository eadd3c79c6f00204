package dev.lru.codec;

import com.esotericsoftware.kryo.io.KryoBufferOverflowException;
import com.esotericsoftware.kryo.util.Pool;
import dev.lru.core.load.Classes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Lends a {@link Marshaller} to one thread at a time. A thread-local one would be made anew for each virtual thread. */
final class Marshallers extends Pool<Marshaller> {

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

    private final @Nullable ClassLoader classLoader;

    /** @param classLoader null if the bytes never leave the marshaller that wrote them */
    Marshallers(@Nullable ClassLoader classLoader) {
        super(true, false, MOST_KEPT);
        this.classLoader = classLoader;
        // Kryo's own classes must not be initialised near the end of a stack either.
        free(new Marshaller(classLoader));
    }

    @Override
    protected Marshaller create() {
        return new Marshaller(classLoader);
    }

    /** A marshaller that fails is dropped, since Kryo does not clear all its state after a failure. */
    <T extends @Nullable Object> T use(Function<Marshaller, T> action) {
        Marshaller marshaller = obtain();
        try {
            T result = action.apply(marshaller);
            free(marshaller);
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

package dev.lru.codec;

import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import java.util.HashSet;
import java.util.Set;

/** Writes each class's shape after its name, and refuses to read a class whose shape has changed since. */
@SuppressWarnings("rawtypes") // Kryo's own signatures are raw.
final class ShapeCheckingResolver extends DefaultClassResolver {

    private final Set<Class<?>> named = new HashSet<>();

    @Override
    protected void writeName(Output output, Class type, Registration registration) {
        // For an enum's constant with a body, the registration has the enum itself.
        Class<?> registered = registration.getType();
        super.writeName(output, registered, registration);
        if (named.add(registered)) {
            output.writeVarLong(ClassShapes.of(registered), true);
        }
    }

    @Override
    protected Registration readName(Input input) {
        Registration registration = super.readName(input);
        Class<?> type = registration.getType();
        if (named.add(type) && input.readVarLong(true) != ClassShapes.of(type)) {
            throw new UnfitValueException(type, "has changed its shape since the value was stored");
        }
        return registration;
    }

    @Override
    public void reset() {
        super.reset();
        named.clear();
    }
}

package dev.lru.intercept.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;

/** Links {@code receiver[index]} on arrays, lists, strings and maps. */
final class IndexLinker implements InlineCache.Linker {

    private final boolean undeclared;

    /** With {@code undeclared}, SpEL knows nothing of the receiver's type arguments but what its class says. */
    IndexLinker(boolean undeclared) {
        this.undeclared = undeclared;
    }

    @Override
    public MethodHandle link(@Nullable Object[] operands) {
        Object receiver = Objects.requireNonNull(operands[0]);
        Object index = operands[1];
        if (index instanceof Integer && receiver.getClass().isArray()) {
            // The JDK shares this handle and remembers its last adaptation, which must not name an application's class.
            return MethodHandles.arrayElementGetter(
                    receiver instanceof Object[] ? Object[].class : receiver.getClass());
        }
        if (index instanceof Integer && (receiver instanceof List || receiver instanceof String)) {
            return on(receiver, receiver instanceof List ? "element" : "character");
        }
        if (receiver instanceof Map && !(receiver instanceof List) && index != null) {
            if (undeclared && TypeDescriptor.valueOf(receiver.getClass()).getMapKeyTypeDescriptor() == null) {
                return on(receiver, "value");
            }
            if (index instanceof String || index instanceof Number || index instanceof Enum) {
                return on(receiver, "presentValue");
            }
        }
        throw new Unsure();
    }

    private static MethodHandle on(Object receiver, String name) {
        MethodHandle read = Handles.find(MethodHandles.lookup(), name);
        return read.asType(read.type().changeParameterType(0, receiver.getClass()));
    }

    static @Nullable Object element(List<?> list, int index) {
        return list.get(index);
    }

    static String character(String text, int index) {
        return String.valueOf(text.charAt(index));
    }

    static @Nullable Object value(Map<?, ?> map, Object key) {
        return map.get(key);
    }

    /** SpEL converts the key to the map's declared key type. A key that the map holds already has that type. */
    static Object presentValue(Map<?, ?> map, Object key) {
        Object value = map.get(key);
        if (value == null) {
            throw new Unsure();
        }
        return value;
    }
}

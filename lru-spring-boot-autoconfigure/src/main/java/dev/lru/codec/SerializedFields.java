package dev.lru.codec;

import java.io.Externalizable;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** Finds the classes whose serialized form leaves state out, so that two different values may share one. */
public final class SerializedFields {

    private static final ClassValue<Boolean> COMPLETE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (isOfTheJdk(type) || type.isArray() || Enum.class.isAssignableFrom(type)) {
                return true;
            }
            return Externalizable.class.isAssignableFrom(type) || (writesItsFields(type) && get(type.getSuperclass()));
        }
    };

    private SerializedFields() {}

    /** A class of the JDK, or one that writes itself, is trusted to write all that matters. */
    public static boolean coverAllStateOf(Class<?> type) {
        return COMPLETE.get(type);
    }

    public static boolean isOfTheJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private static boolean writesItsFields(Class<?> type) {
        List<Field> fields = Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
        if (!Serializable.class.isAssignableFrom(type)) {
            return fields.isEmpty();
        }
        return writesItself(type) || fields.stream().noneMatch(field -> Modifier.isTransient(field.getModifiers()));
    }

    private static boolean writesItself(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals("writeObject")
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {ObjectOutputStream.class}));
    }
}

package dev.lru.core.internal.size;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** The sizes of objects and arrays in this JVM. */
final class HeapLayout {

    static final int REFERENCE = isOn("UseCompressedOops", true) ? 4 : 8;

    /** Reading up to so many characters is about as quick as asking for a text's encoding. */
    static final int SHORT_TEXT = 128;

    private static final Class<?> WIDE_CHARACTERS = charactersOf("\u0100");
    private static final int HEADER = header();
    private static final int ALIGNMENT = Integer.parseInt(vmOption("ObjectAlignmentInBytes", "8"));
    private static final long STRING = instance(String.class);

    private HeapLayout() {}

    /** The size of one instance, without what it refers to. */
    static long instance(Class<?> type) {
        long bytes = HEADER;
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : instanceFields(level)) {
                bytes += slot(field.getType());
            }
        }
        return align(bytes);
    }

    /** The size of an object whose class is out of reach, such as a map's node. */
    static long object(int references, int primitiveBytes) {
        return align(HEADER + (long) references * REFERENCE + primitiveBytes);
    }

    static long array(long length, int bytesEach) {
        return align(HEADER + Integer.BYTES + length * bytesEach);
    }

    static long references(long length) {
        return array(length, REFERENCE);
    }

    static long string(int length, int bytesPerChar) {
        return STRING + array(length, bytesPerChar);
    }

    /**
     * The JVM stores text in one byte a character where all of it is Latin-1. A string shows which it chose only by
     * the class that streams its characters.
     *
     * @param stride 1 to look at every character
     */
    static int bytesPerChar(CharSequence text, int stride) {
        if (text instanceof String string && string.length() > SHORT_TEXT) {
            return charactersOf(string) == WIDE_CHARACTERS ? Character.BYTES : Byte.BYTES;
        }
        for (int i = text.length() - 1; i >= 0; i -= stride) {
            if (text.charAt(i) > 0xFF) {
                return Character.BYTES;
            }
        }
        return Byte.BYTES;
    }

    /** The size of a field or array element of this type. */
    static int slot(Class<?> type) {
        if (type == long.class || type == double.class) {
            return Long.BYTES;
        }
        if (type == int.class || type == float.class) {
            return Integer.BYTES;
        }
        if (type == short.class || type == char.class) {
            return Short.BYTES;
        }
        return type.isPrimitive() ? Byte.BYTES : REFERENCE;
    }

    static List<Field> instanceFields(Class<?> type) {
        try {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toList();
        } catch (NoClassDefFoundError fieldOfAnAbsentOptionalLibrary) {
            return List.of();
        }
    }

    private static Class<?> charactersOf(String text) {
        return text.chars().spliterator().getClass();
    }

    private static long align(long bytes) {
        return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    private static int header() {
        if (isOn("UseCompactObjectHeaders", false)) {
            return 8;
        }
        return isOn("UseCompressedClassPointers", true) ? 12 : 16;
    }

    private static boolean isOn(String option, boolean usually) {
        return Boolean.parseBoolean(vmOption(option, String.valueOf(usually)));
    }

    private static String vmOption(String name, String usually) {
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return vm == null ? usually : vm.getVMOption(name).getValue();
        } catch (IllegalArgumentException | LinkageError notInThisJvm) {
            return usually;
        }
    }
}

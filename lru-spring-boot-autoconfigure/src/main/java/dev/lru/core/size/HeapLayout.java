package dev.lru.core.size;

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
    private static final long MB = 1 << 20;
    private static final Regions REGIONS = regions();
    private static final long STRING = instance(String.class);

    /** The collector gives an array of more than {@code largestPacked} bytes whole regions to itself. */
    private record Regions(long largestPacked, long bytesEach) {}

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
        long bytes = align(HEADER + Integer.BYTES + length * bytesEach);
        return bytes > REGIONS.largestPacked ? roundUp(bytes, REGIONS.bytesEach) : bytes;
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
        return roundUp(bytes, ALIGNMENT);
    }

    private static long roundUp(long bytes, long powerOfTwo) {
        return (bytes + powerOfTwo - 1) & -powerOfTwo;
    }

    /** Only G1 tells its region size. ZGC and Shenandoah derive theirs from the size of the heap. */
    private static Regions regions() {
        long heap = Runtime.getRuntime().maxMemory();
        if (isOn("UseG1GC", false)) {
            long region = Long.parseLong(vmOption("G1HeapRegionSize", "1"));
            return new Regions(region / 2, region);
        }
        if (isOn("UseZGC", false)) {
            long mediumPage = powerOfTwoWithin(heap / 32, 2 * MB, 32 * MB);
            return new Regions(mediumPage / 8, 2 * MB);
        }
        if (isOn("UseShenandoahGC", false)) {
            long region = powerOfTwoWithin(heap / 2048, MB / 4, 32 * MB);
            return new Regions(region / 2, region);
        }
        return new Regions(Long.MAX_VALUE, 1);
    }

    private static long powerOfTwoWithin(long bytes, long least, long most) {
        return Long.highestOneBit(Math.max(least, Math.min(bytes, most)));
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

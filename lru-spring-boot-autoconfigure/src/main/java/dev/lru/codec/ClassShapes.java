package dev.lru.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Reduces what a class's instances hold to 64 bits: its supertypes, its fields' names and types, or its constants. */
final class ClassShapes {

    private static final ClassValue<Long> SHAPES = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            if (type.isArray()) {
                return get(type.getComponentType());
            } else if (SerializedFields.isOfTheJdk(type) && !type.isEnum()) {
                // Written by its public state or its serialized form, which every JDK reads.
                return 0L;
            }
            UUID hash = UUID.nameUUIDFromBytes(describe(type).toString().getBytes(UTF_8));
            return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
        }
    };

    private ClassShapes() {}

    static long of(Class<?> type) {
        return SHAPES.get(type);
    }

    /** The class and its superclasses, up to the first that belongs to the JDK. */
    static Stream<Class<?>> ownHierarchyOf(Class<?> type) {
        return Stream.<Class<?>>iterate(
                type, each -> each != null && !SerializedFields.isOfTheJdk(each), Class::getSuperclass);
    }

    /** The instance fields that the class itself declares, in an order that is the same in every JVM. */
    static Stream<Field> fieldsDeclaredBy(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .sorted(Comparator.comparing(Field::getName));
    }

    private static List<Object> describe(Class<?> type) {
        List<Object> parts = new ArrayList<>();
        if (type.isEnum()) {
            Arrays.stream(type.getEnumConstants()).forEach(constant -> parts.add(((Enum<?>) constant).name()));
            return parts;
        }
        if (type.isRecord()) {
            Arrays.stream(type.getRecordComponents()).forEach(component -> parts.add(component.getName()));
        }
        ownHierarchyOf(type).forEach(each -> {
            parts.add(each.getGenericSuperclass());
            parts.addAll(List.of(each.getInterfaces()));
            fieldsDeclaredBy(each)
                    .forEach(field -> parts.add(field.getGenericType().getTypeName() + " " + field.getName()));
        });
        return parts;
    }
}

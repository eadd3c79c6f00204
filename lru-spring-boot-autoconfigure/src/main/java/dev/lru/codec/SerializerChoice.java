package dev.lru.codec;

import com.esotericsoftware.kryo.Serializer;
import java.io.Externalizable;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** Decides how the instances of a class are written. */
final class SerializerChoice {

    private static final Set<String> SERIALIZATION_HOOKS =
            Set.of("writeObject", "readObject", "writeReplace", "readResolve");

    private SerializerChoice() {}

    /** Returns null where Kryo's own serializer loses nothing. */
    static @Nullable Serializer<?> of(Class<?> type) {
        if (type.isArray() || Enum.class.isAssignableFrom(type)) {
            return null;
        } else if (isHibernates(type)) {
            return new StandInSerializer(HibernateValues::plainFormOf);
        } else if (type.isHidden() || type.getName().equals("java.lang.invoke.SerializedLambda")) {
            return StandInSerializer.refusing("is a lambda");
        } else if (type == InvocationHandler.class
                || type.getName().contains(ClassUtils.CGLIB_CLASS_SEPARATOR + "Spring")) {
            // Kryo asks about InvocationHandler in the place of any proxy of the JDK's.
            return StandInSerializer.refusing("is a proxy");
        } else if (SerializedFields.isOfTheJdk(type)) {
            return JdkSerializers.of(type);
        } else if (type.isRecord()) {
            return new ComponentsSerializer(type);
        } else if (type == LinkedCaseInsensitiveMap.class) {
            return ofJdbcRows();
        }
        Class<?> base = jdkSuperclassOf(type);
        if (writesItself(type) && !isJsonTree(type)) {
            return new SerialFormSerializer();
        } else if (!holdsState(base)) {
            return new FieldsSerializer(type);
        }
        return Serializable.class.isAssignableFrom(base) && SerializedFields.coverAllStateOf(type)
                ? new SerialFormSerializer()
                : StandInSerializer.refusing("extends " + base.getName() + ", whose fields are closed");
    }

    /** Such a map is each row that {@code JdbcTemplate} returns, and Java serialization is slow. */
    private static Serializer<LinkedCaseInsensitiveMap<Object>> ofJdbcRows() {
        return new PartsSerializer<>(
                row -> {
                    List<Object> parts = new ArrayList<>(List.of(row.getLocale()));
                    row.forEach((column, value) -> Collections.addAll(parts, column, value));
                    return parts.toArray();
                },
                parts -> {
                    LinkedCaseInsensitiveMap<Object> row =
                            new LinkedCaseInsensitiveMap<>(parts.length / 2, (Locale) parts[0]);
                    for (int i = 1; i < parts.length; i += 2) {
                        row.put((String) parts[i], parts[i + 1]);
                    }
                    return row;
                });
    }

    /** By name, since Hibernate may be missing. */
    private static boolean isHibernates(Class<?> type) {
        return type.getName().startsWith("org.hibernate.")
                || Arrays.stream(type.getInterfaces())
                        .anyMatch(each -> each.getName().equals("org.hibernate.proxy.HibernateProxy"));
    }

    /** Jackson serializes a tree as text, which rounds its decimals. */
    private static boolean isJsonTree(Class<?> type) {
        return type.getName().contains(".jackson.databind.node.");
    }

    private static Class<?> jdkSuperclassOf(Class<?> type) {
        return SerializedFields.isOfTheJdk(type) || type.isInterface() ? type : jdkSuperclassOf(type.getSuperclass());
    }

    /** The fields of {@code AbstractList} and {@code AbstractMap} hold only a count of changes, and views. */
    private static boolean holdsState(@Nullable Class<?> base) {
        if (base == null || base == AbstractList.class || base == AbstractMap.class) {
            return false;
        }
        return !SerializedFields.isOfTheJdk(base)
                || Arrays.stream(base.getDeclaredFields()).anyMatch(field -> !Modifier.isStatic(field.getModifiers()))
                || holdsState(base.getSuperclass());
    }

    /** Whether the class has its own say in Java serialization, and no superclass's fields are left out of that. */
    private static boolean writesItself(Class<?> type) {
        if (Externalizable.class.isAssignableFrom(type)) {
            return true;
        }
        return Serializable.class.isAssignableFrom(type)
                && ClassShapes.ownHierarchyOf(type)
                        .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
                        .anyMatch(method -> SERIALIZATION_HOOKS.contains(method.getName()))
                && ClassShapes.ownHierarchyOf(type)
                        .filter(each -> !Serializable.class.isAssignableFrom(each))
                        .flatMap(ClassShapes::fieldsDeclaredBy)
                        .findAny()
                        .isEmpty();
    }
}

package dev.lru.core.size;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * The JDK classes that cannot be read unnoticed and at once. Reading one may wait for a lock, or pass through a view
 * into somebody else's code, or walk a whole collection to learn its size, or build a DOM's nodes, which is not
 * thread-safe. An application that has set a weight bound has asked for that. No other has, so an estimate counts these objects without their contents.
 */
final class Intrusive {

    /** By the start of their names, which takes in their views. Any other collection may be a view of a lazy one. */
    private static final List<String> PLAIN_COLLECTIONS = List.of(
            "java.util.AbstractMap$Simple",
            "java.util.ArrayDeque",
            "java.util.ArrayList",
            "java.util.Arrays$",
            "java.util.Collections$CopiesList",
            "java.util.Collections$Empty",
            "java.util.Collections$Singleton",
            "java.util.EnumMap",
            "java.util.HashMap",
            "java.util.HashSet",
            "java.util.IdentityHashMap",
            "java.util.ImmutableCollections$List",
            "java.util.ImmutableCollections$Map",
            "java.util.ImmutableCollections$Set",
            "java.util.ImmutableCollections$SubList",
            "java.util.JumboEnumSet",
            "java.util.KeyValueHolder",
            "java.util.LinkedHash",
            "java.util.LinkedList",
            "java.util.PriorityQueue",
            "java.util.Properties",
            "java.util.RegularEnumSet",
            "java.util.TreeMap",
            "java.util.TreeSet",
            "java.util.concurrent.ConcurrentHashMap",
            "java.util.concurrent.ConcurrentSkipList",
            "java.util.concurrent.CopyOnWrite");

    private Intrusive() {}

    static boolean includes(Class<?> jdkType) {
        String name = jdkType.getName();
        if (JdkCollections.isWrapper(jdkType)) {
            return name.contains("Synchronized");
        }
        if (Collection.class.isAssignableFrom(jdkType)
                || Map.class.isAssignableFrom(jdkType)
                || Map.Entry.class.isAssignableFrom(jdkType)) {
            return name.contains("SubMap") || PLAIN_COLLECTIONS.stream().noneMatch(name::startsWith);
        }
        // A byte stream has one user at a time, so its lock is free.
        if (jdkType == ByteArrayOutputStream.class || jdkType == ByteArrayInputStream.class) {
            return false;
        }
        return isDomNode(jdkType) || hasSynchronizedMethod(jdkType);
    }

    /** By name, so that a runtime without the XML module never looks for the class. */
    static boolean isDomNode(Class<?> type) {
        return SharedObjects.namesWithSupertypes(type).contains("org.w3c.dom.Node");
    }

    private static boolean hasSynchronizedMethod(Class<?> type) {
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Method method : level.getDeclaredMethods()) {
                if (Modifier.isSynchronized(method.getModifiers()) && !Modifier.isStatic(method.getModifiers())) {
                    return true;
                }
            }
        }
        return false;
    }
}

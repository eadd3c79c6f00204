package dev.lru.codec;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.proxy.HibernateProxy;

/** Takes a loaded association out of its session, and never loads one. Loaded only when Hibernate is present. */
final class HibernateValues {

    private HibernateValues() {}

    static Object plainFormOf(Object value) {
        if (!Hibernate.isInitialized(value)) {
            throw new UnfitValueException(value.getClass(), "is a lazy association that has not been loaded");
        } else if (value instanceof HibernateProxy) {
            return Hibernate.unproxy(value);
        } else if (value instanceof PersistentCollection) {
            if (value instanceof Collection<?> elements) {
                return JdkSerializers.plainCollectionOf(elements);
            } else if (value instanceof SortedMap<?, ?> map) {
                return new TreeMap<>(map);
            } else if (value instanceof Map<?, ?> map) {
                return new LinkedHashMap<>(map);
            }
        }
        throw new UnfitValueException(value.getClass(), "belongs to a Hibernate session");
    }
}

package dev.lru.verify;

import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentBag;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.PersistentAttributeInterceptable;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;

/** Reads Hibernate's proxies and collections without loading them. This class needs Hibernate. */
final class HibernateParts {

    private HibernateParts() {}

    static boolean isLazy(Class<?> type) {
        return HibernateProxy.class.isAssignableFrom(type) || PersistentCollection.class.isAssignableFrom(type);
    }

    static Parts read(Object lazy) {
        if (lazy instanceof HibernateProxy proxy) {
            LazyInitializer state = proxy.getHibernateLazyInitializer();
            return state.isUninitialized()
                    ? Parts.unloaded(state.getInternalIdentifier())
                    : PartsReader.read(state.getImplementation()).loadedLazily(state.getInternalIdentifier());
        }
        if (!((PersistentCollection<?>) lazy).wasInitialized()) {
            return Parts.UNLOADED;
        }
        Parts elements = PartsReader.readContainer(lazy);
        // A bag is a list in whatever order the database chose.
        return (lazy instanceof PersistentBag && elements.kind() == Parts.Kind.ORDERED
                        ? Parts.elements(false, elements.values())
                        : elements)
                .loadedLazily(null);
    }

    /** Whether the class was enhanced, so that a plain field of it may be unloaded. */
    static boolean isEnhanced(Class<?> type) {
        return PersistentAttributeInterceptable.class.isAssignableFrom(type);
    }

    static boolean isLoaded(Object entity, String field) {
        return Hibernate.isInitialized(entity) && Hibernate.isPropertyInitialized(entity, field);
    }
}

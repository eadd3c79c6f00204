package dev.lru.freshness.spring;

import java.util.Map;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells whether the thread's persistence contexts hold changes for which no SQL has run yet. A query would flush those
 * first, so a hit must not stand in for it. Hibernate 6's own {@code isDirty} runs cascades and callbacks.
 */
final class UnsentWrites {

    private UnsentWrites() {}

    static boolean exist() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder
                    && holder.getEntityManager().isOpen()) {
                try {
                    if (!(holder.getEntityManager().getDelegate() instanceof SessionImplementor session)
                            || isDirty(session)) {
                        return true;
                    }
                } catch (RuntimeException inDoubt) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isDirty(SessionImplementor session) {
        PersistenceContext context = session.getPersistenceContextInternal();
        if (context.isFlushing() || session.getActionQueue().hasAnyQueuedActions()) {
            return true;
        }
        for (Map.Entry<Object, EntityEntry> managed : context.reentrantSafeEntityEntries()) {
            Object entity = managed.getKey();
            EntityEntry entry = managed.getValue();
            EntityPersister persister = entry.getPersister();
            if (entry.getStatus() == Status.MANAGED
                    && entry.requiresDirtyCheck(entity)
                    && persister.findDirty(persister.getValues(entity), entry.getLoadedState(), entity, session)
                            != null) {
                return true;
            }
        }
        boolean[] changed = {false};
        context.forEachCollectionEntry(
                (collection, entry) -> changed[0] |= isChanged(collection, entry.getLoadedPersister()), false);
        return changed[0];
    }

    /** A change inside an embedded element, or through the application's own collection, sets no flag. */
    private static boolean isChanged(PersistentCollection<?> collection, @Nullable CollectionPersister persister) {
        return collection.isDirty()
                || (persister != null
                        && persister.isMutable()
                        && collection.wasInitialized()
                        && !collection.equalsSnapshot(persister));
    }
}

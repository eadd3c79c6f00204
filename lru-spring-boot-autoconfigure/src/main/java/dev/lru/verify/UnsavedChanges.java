package dev.lru.verify;

import java.util.Map;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * With open-in-view, a request may change an entity long before the transaction that saves it. A method that runs
 * meanwhile gets that entity from the session, so its result says nothing about the database.
 */
final class UnsavedChanges {

    private static final ClassLoader LOADER = UnsavedChanges.class.getClassLoader();
    private static final boolean HIBERNATE = ClassUtils.isPresent("org.hibernate.Session", LOADER)
            && ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", LOADER);

    private UnsavedChanges() {}

    static boolean areInThisThreadsSession() {
        return HIBERNATE && Sessions.anyHasChanges();
    }

    /** A class of its own, so that nothing links to Hibernate until it is known to be present. */
    private static final class Sessions {

        static boolean anyHasChanges() {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (resource instanceof EntityManagerHolder holder
                        && holder.getEntityManager().isOpen()
                        && holder.getEntityManager().getDelegate() instanceof SharedSessionContractImplementor session
                        && hasChanges(session)) {
                    return true;
                }
            }
            return false;
        }

        /** The session's own dirty check goes through the motions of a flush, with its cascades and callbacks. */
        private static boolean hasChanges(SharedSessionContractImplementor session) {
            PersistenceContext context = session.getPersistenceContextInternal();
            for (Map.Entry<Object, EntityEntry> managed : context.reentrantSafeEntityEntries()) {
                Object entity = managed.getKey();
                Object[] loaded = managed.getValue().getLoadedState();
                EntityPersister persister = managed.getValue().getPersister();
                if (loaded != null
                        && persister.findDirty(persister.getValues(entity), loaded, entity, session) != null) {
                    return true;
                }
            }
            boolean[] dirty = {false};
            context.forEachCollectionEntry((collection, entry) -> dirty[0] |= collection.isDirty(), false);
            return dirty[0];
        }
    }
}

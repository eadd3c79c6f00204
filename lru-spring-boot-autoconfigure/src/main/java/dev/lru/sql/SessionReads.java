package dev.lru.sql;

import dev.lru.freshness.SourceReads;
import dev.lru.freshness.ledger.Labels;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.hibernate.Hibernate;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.CollectionEntry;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.LoadEvent;
import org.hibernate.event.spi.LoadEventListener;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.ManagedMappingType;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Finds what a load got from a persistence context with no SQL. That is possible only if the context held entities
 * before the load. The load then rests on each entity that it asked for or may have queried, and on all that can be
 * reached from those without loading.
 */
final class SessionReads implements Consumer<SourceReads>, LoadEventListener {

    /** A load in a larger persistence context counts as reading everything, since searching it would take too long. */
    static final int MOST_ENTITIES = 2_000;

    private final EntityLabels labels;
    private final Set<Object> listening = Collections.newSetFromMap(new WeakHashMap<>());

    SessionReads(AutoEvict autoEvict) {
        labels = new EntityLabels(autoEvict);
    }

    @Override
    public void accept(SourceReads reads) {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder
                    && holder.getEntityManager().isOpen()) {
                if (!(holder.getEntityManager().getDelegate() instanceof SessionImplementor session)) {
                    // Another provider does not say what it answers from memory.
                    reads.add(TableLabels.ANY_TABLE);
                } else if (session.getPersistenceContextInternal().getNumberOfManagedEntities() > 0) {
                    listenTo(session.getFactory());
                    reads.atEnd(() -> addReachable(session, reads));
                }
            }
        }
    }

    private synchronized void listenTo(SessionFactoryImplementor factory) {
        if (listening.add(factory)) {
            factory.getServiceRegistry()
                    .requireService(EventListenerRegistry.class)
                    .appendListeners(EventType.LOAD, this);
        }
    }

    /** Runs after Hibernate's own listener. */
    @Override
    public void onLoad(LoadEvent event, LoadType type) {
        SourceReads reads = SourceReads.current();
        Object result = event.getResult();
        if (reads != null && (result == null || Hibernate.isInitialized(result))) {
            EntityPersister entity = event.getSession()
                    .getFactory()
                    .getMappingMetamodel()
                    .findEntityDescriptor(event.getEntityClassName());
            reads.add(
                    entity == null
                            ? new long[] {TableLabels.ANY_TABLE}
                            : labels.ofEntity(entity, event.getEntityId(), result != null));
        }
    }

    private void addReachable(SessionImplementor session, SourceReads reads) {
        long[] read = reads.labels();
        if (read.length == 0) {
            return;
        }
        try {
            PersistenceContext context = session.getPersistenceContextInternal();
            if (context.getNumberOfManagedEntities() > MOST_ENTITIES) {
                reads.add(TableLabels.ANY_TABLE);
                return;
            }
            Walk walk = new Walk(context, reads);
            for (Map.Entry<Object, EntityEntry> managed : context.reentrantSafeEntityEntries()) {
                if (mayHaveGot(managed.getValue(), read)) {
                    walk.from(managed.getKey());
                }
            }
        } catch (RuntimeException unexpectedMapping) {
            reads.add(TableLabels.ANY_TABLE);
        }
    }

    /** True unless the load read the entity's table only by the keys of other rows. */
    private boolean mayHaveGot(EntityEntry entry, long[] read) {
        return Arrays.stream(labels.ofEntity(entry.getPersister(), entry.getId(), true))
                .filter(label -> label != TableLabels.EVERY_TABLE)
                .anyMatch(label -> label == Labels.wholeOf(label)
                        ? holds(read, label) || holds(read, Labels.someKey(Labels.section(label)))
                        : holds(read, Labels.wholeOf(label))
                                || (label == Labels.someKey(Labels.section(label))
                                        ? labels.mayReadUnnamedRows(Labels.section(label), read)
                                        : holds(read, label)));
    }

    static boolean holds(long[] sorted, long label) {
        return Arrays.binarySearch(sorted, label) >= 0;
    }

    /** Follows the associations that are loaded already. */
    private final class Walk {
        private final PersistenceContext context;
        private final SourceReads reads;
        private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Deque<Object> waiting = new ArrayDeque<>();

        Walk(PersistenceContext context, SourceReads reads) {
            this.context = context;
            this.reads = reads;
        }

        void from(Object entity) {
            offer(entity);
            while (!waiting.isEmpty()) {
                Object next = waiting.remove();
                EntityEntry entry = context.getEntry(next);
                if (next instanceof PersistentCollection<?> collection) {
                    visit(collection);
                } else if (entry != null) {
                    EntityPersister persister = entry.getPersister();
                    reads.add(labels.ofEntity(persister, entry.getId(), true));
                    offerParts(persister, next);
                    offer(persister.getIdentifierMapping(), entry.getId());
                }
            }
        }

        private void visit(PersistentCollection<?> collection) {
            CollectionEntry entry = context.getCollectionEntry(collection);
            CollectionPersister persister = entry == null ? null : entry.getLoadedPersister();
            if (entry == null || persister == null || entry.getLoadedKey() == null) {
                return;
            }
            reads.add(labels.ofCollection(persister, entry.getLoadedKey()));
            PluralAttributeMapping mapping = persister.getAttributeMapping();
            collection
                    .entries(persister)
                    .forEachRemaining(each -> offer(mapping.getElementDescriptor(), collection.getElement(each)));
            if (collection instanceof Map<?, ?> map) {
                map.keySet().forEach(key -> offer(mapping.getIndexDescriptor(), key));
            }
        }

        /** Hibernate's mapping knows what an embedded value holds. */
        private void offerParts(ManagedMappingType owner, Object instance) {
            owner.forEachAttributeMapping(attribute -> offer(attribute, attribute.getValue(instance)));
        }

        private void offer(ModelPart part, @Nullable Object value) {
            if (value == null
                    || value == LazyPropertyInitializer.UNFETCHED_PROPERTY
                    || part instanceof BasicValuedModelPart) {
                return;
            }
            if (part instanceof EmbeddableValuedModelPart embedded) {
                offerParts(embedded.getEmbeddableTypeDescriptor(), value);
            } else if (Hibernate.isInitialized(value)) {
                PersistentCollection<?> ofArray =
                        value.getClass().isArray() ? context.getCollectionHolder(value) : null;
                offer(ofArray != null ? ofArray : Hibernate.unproxy(value));
            }
        }

        private void offer(Object value) {
            if (seen.add(value)) {
                waiting.add(value);
            }
        }
    }
}

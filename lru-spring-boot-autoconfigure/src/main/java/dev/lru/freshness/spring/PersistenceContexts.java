package dev.lru.freshness.spring;

import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.probe.Probes;
import jakarta.persistence.EntityManager;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A persistence context returns an entity as it first read it. With open-in-view that may be long before the load, so
 * each one carries the moment at which it was opened.
 */
final class PersistenceContexts {

    private static final String OPENED_AT = "dev.lru.openedAt";

    private PersistenceContexts() {}

    /** The factory has room for one initializer, and no getter for the application's own. */
    @SuppressWarnings("unchecked")
    static void watch(Object bean) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            Optional<Object> present = Probes.attempt(
                    "a JPA factory's initializer",
                    "a persistence context counts as old as its web request",
                    () -> Optional.ofNullable(
                            Probes.field(AbstractEntityManagerFactoryBean.class, "entityManagerInitializer")
                                    .get(factory)));
            if (present != null) {
                Consumer<EntityManager> stamp = context -> context.setProperty(OPENED_AT, Moments.now());
                factory.setEntityManagerInitializer(present.map(own -> stamp.andThen((Consumer<EntityManager>) own))
                        .orElse(stamp));
            }
        }
    }

    static boolean isHeldBy(Object resource) {
        return resource instanceof EntityManagerHolder;
    }

    /** @param unknown the age of a context that does not carry its moment */
    static long oldestSince(long unknown) {
        long oldest = Long.MAX_VALUE;
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder) {
                oldest = Math.min(oldest, openedAt(holder, unknown));
            }
        }
        return oldest;
    }

    private static long openedAt(EntityManagerHolder holder, long unknown) {
        try {
            if (holder.getEntityManager().getProperties().get(OPENED_AT) instanceof Long moment) {
                return moment;
            }
        } catch (IllegalStateException closedOrAbsent) {
            return Long.MAX_VALUE;
        }
        return unknown;
    }
}

package dev.lru.autoconfigure;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.Cache;
import org.springframework.context.ApplicationContext;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** The one entity of the applications that ask for a second-level cache. */
@Entity
@Cache(usage = READ_WRITE)
class Planet {

    static final String REGION = Planet.class.getName();
    static final PersistenceManagedTypes ENTITIES = PersistenceManagedTypes.of(REGION);

    @Id
    long id;

    /** Whether a row is still found after it was deleted behind Hibernate's back. */
    static boolean isCached(ApplicationContext context) {
        SessionFactory sessions = context.getBean(SessionFactory.class);
        sessions.inTransaction(session -> session.persist(new Planet()));
        sessions.inTransaction(session -> session.doWork(connection -> {
            try (var statement = connection.createStatement()) {
                statement.execute("delete from planet");
            }
        }));
        return sessions.fromSession(session -> session.find(Planet.class, 0L)) != null;
    }
}

package dev.lru.hibernate;

import static org.springframework.transaction.TransactionDefinition.ISOLATION_REPEATABLE_READ;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cache.CacheException;
import org.springframework.dao.DataAccessException;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs seeded transactions on a few rows. Returns how many of its writing ones committed. */
final class Customer implements Callable<Integer> {

    static final int ROWS = 4;
    static final int TRANSACTIONS = 16;

    private final EntityManager entities;
    private final TransactionTemplate writing;
    private final TransactionTemplate reading;
    private final Random random;

    Customer(SessionFactory sessions, PlatformTransactionManager transactions, Random random) {
        this.random = random;
        entities = SharedEntityManagerCreator.createSharedEntityManager(sessions);
        writing = new TransactionTemplate(transactions);
        // An old snapshot makes a late load likely, where it would otherwise need a pause at just the right place.
        reading = new TransactionTemplate(transactions);
        reading.setIsolationLevel(ISOLATION_REPEATABLE_READ);
    }

    static List<String> loginsOf(long author) {
        return List.of("login" + author, "alias" + author);
    }

    @Override
    public Integer call() {
        int commits = 0;
        for (int i = 0; i < TRANSACTIONS; i++) {
            // Its own generator keeps the later transactions the same, wherever this one stops.
            Random steps = new Random(random.nextLong());
            try {
                if (steps.nextInt(3) == 0) {
                    reading.executeWithoutResult(status -> steps.ints(10).forEach(unused -> read(steps)));
                } else if (writing.execute(status -> {
                    write(steps);
                    if (steps.nextInt(5) == 0) {
                        status.setRollbackOnly();
                    }
                    return !status.isRollbackOnly();
                })) {
                    commits++;
                }
            } catch (PersistenceException | DataAccessException conflict) {
                if (conflict instanceof CacheException) {
                    throw conflict;
                }
            }
        }
        return commits;
    }

    private void read(Random steps) {
        Session session = entities.unwrap(Session.class);
        long id = 1 + steps.nextInt(ROWS);
        switch (steps.nextInt(8)) {
            case 0 -> session.find(Book.class, id);
            case 1 -> session.find(Price.class, Price.id(id));
            case 2 -> session.find(Country.class, id);
            case 3 -> Hibernate.initialize(session.find(Author.class, id).tags);
            case 4 -> Hibernate.initialize(session.find(Author.class, id).books);
            case 5 -> session.bySimpleNaturalId(Author.class).load(loginsOf(id).get(steps.nextInt(2)));
            case 6 -> Shop.titles(session);
            default -> {
                // If the session already has the collection, Hibernate 6.6 caches only its first element.
                session.clear();
                Shop.fetchedTags(session, id);
            }
        }
    }

    private void write(Random steps) {
        Session session = entities.unwrap(Session.class);
        for (int left = 1 + steps.nextInt(2); left > 0; left--) {
            change(session, steps);
            session.flush();
            session.clear();
            read(steps);
        }
    }

    private static void change(Session session, Random steps) {
        long id = 1 + steps.nextInt(ROWS);
        String text = "text" + steps.nextInt(1_000_000);
        switch (steps.nextInt(12)) {
            case 0, 1, 2, 3 -> {
                Book book = session.find(Book.class, id);
                if (book == null) {
                    session.persist(new Book(id, text, session.find(Author.class, id)));
                } else if (steps.nextInt(4) == 0) {
                    session.remove(book);
                } else {
                    book.title = text;
                }
            }
            case 4, 5 -> session.find(Price.class, Price.id(id)).cents = steps.nextInt();
            case 6, 7 -> {
                Author author = session.find(Author.class, id);
                author.login = loginsOf(id).get(1 - loginsOf(id).indexOf(author.login));
            }
            case 8, 9 -> {
                Author author = session.find(Author.class, id);
                author.tags.clear();
                author.tags.add(text);
            }
            case 10 ->
                session.createMutationQuery(
                                steps.nextBoolean()
                                        ? "update Book set title = :text where id <= :id"
                                        : "delete Book where title <> :text and id = :id")
                        .setParameter("text", text)
                        .setParameter("id", id)
                        .executeUpdate();
            default ->
                session.createNativeQuery("update country set name = :text where id <= :id", Object.class)
                        .addSynchronizedEntityClass(Country.class)
                        .setParameter("text", text)
                        .setParameter("id", id)
                        .executeUpdate();
        }
    }
}

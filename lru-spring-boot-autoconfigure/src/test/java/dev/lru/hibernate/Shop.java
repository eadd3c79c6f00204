package dev.lru.hibernate;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** One instance of an application. Each read has a session of its own, and so goes to the cache or the database. */
record Shop(SessionFactory sessions, LruCacheManager manager, JdbcTemplate jdbc) {

    static final PersistenceManagedTypes ENTITIES = PersistenceManagedTypes.of(Stream.of(
                    Author.class,
                    Book.class,
                    Price.class,
                    Price.Id.class,
                    Country.class,
                    Board.class,
                    Notice.class,
                    Visit.class)
            .map(Class::getName)
            .toArray(String[]::new));

    static final String QUERIES = "default-query-results-region";

    /** Fills the tables, behind the caches' back, with that many rows each. Book n is by author n. */
    void stock(int rows) {
        jdbc.execute("""
                delete from book; delete from author_tags; delete from author; delete from price; delete from country;
                delete from notice; delete from board; delete from visit;
                insert into board (id) select n from generate_series(1, %1$d) n;
                insert into notice (id, level, withdrawn, board_id) select n, n, false, n from generate_series(1, %1$d) n;
                insert into author (id, version, login) select n, 0, 'login' || n from generate_series(1, %1$d) n;
                insert into author_tags (author_id, tags) select n, 'old' from generate_series(1, %1$d) n;
                insert into book (id, title, author_id) select n, 'old', n from generate_series(1, %1$d) n;
                insert into price (shop, item, cents) select 'shop', n, 100 from generate_series(1, %1$d) n;
                insert into country (id, name) select n, 'old' from generate_series(1, %1$d) n
                """.formatted(rows));
    }

    String title(long id) {
        return sessions.fromSession(session -> title(session, id));
    }

    static String title(Session session, long id) {
        Book book = session.find(Book.class, id);
        return book == null ? null : book.title;
    }

    Integer cents(long item) {
        return sessions.fromSession(session -> {
            Price price = session.find(Price.class, Price.id(item));
            return price == null ? null : price.cents;
        });
    }

    String country(long id) {
        return sessions.fromSession(session -> {
            Country country = session.find(Country.class, id);
            return country == null ? null : country.name;
        });
    }

    String login(long id) {
        return sessions.fromSession(session -> session.find(Author.class, id).login);
    }

    Long idOf(String login) {
        return sessions.fromSession(session -> {
            Author author = session.bySimpleNaturalId(Author.class).load(login);
            return author == null ? null : author.id;
        });
    }

    Set<String> tags(long author) {
        return sessions.fromSession(session -> Set.copyOf(session.find(Author.class, author).tags));
    }

    List<Long> booksBy(long author) {
        return sessions.fromSession(session -> session.find(Author.class, author).books.stream()
                .map(book -> book.id)
                .sorted()
                .toList());
    }

    List<String> titles() {
        return sessions.fromSession(Shop::titles);
    }

    static List<String> titles(Session session) {
        return session.createSelectionQuery("select title from Book order by id", String.class)
                .setCacheable(true)
                .getResultList();
    }

    Set<String> fetchedTags(long author) {
        return sessions.fromSession(session -> fetchedTags(session, author));
    }

    /** A cached query whose result Hibernate also copies into the collection's region. */
    static Set<String> fetchedTags(Session session, long author) {
        Author found = session.createSelectionQuery(
                        "from Author a left join fetch a.tags where a.id = :id", Author.class)
                .setParameter("id", author)
                .setCacheable(true)
                .getSingleResult();
        return Set.copyOf(found.tags);
    }

    void rename(long book, String title) {
        sessions.inTransaction(session -> session.find(Book.class, book).title = title);
    }

    /** How many SQL statements the work sends. */
    long statementsOf(Runnable work) {
        long before = sessions.getStatistics().getPrepareStatementCount();
        work.run();
        return sessions.getStatistics().getPrepareStatementCount() - before;
    }

    Lru<Object, Object> region(String name) {
        return manager.getCache(name).getNativeCache();
    }

    List<Lru<Object, Object>> regions() {
        return manager.getCacheNames().stream().map(this::region).toList();
    }
}

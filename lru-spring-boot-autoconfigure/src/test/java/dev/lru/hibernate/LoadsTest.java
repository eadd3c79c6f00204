package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hibernate.CacheMode;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which loads are stored, and who may see them. */
class LoadsTest extends OnTwoShops {

    @Test
    void anOlderVersionNeverReplacesAnEntryAndANewerOneDoes() {
        here.sessions().inTransaction(session -> session.find(Author.class, 1L).login = "new");

        // What a replica that lags would answer.
        here.jdbc().update("update author set version = 0, login = 'old' where id = 1");
        list("Author", CacheMode.NORMAL);
        list("Author", CacheMode.REFRESH);
        // With the link on, this entity's commit leaves only its version in the region.
        here.jdbc().update("update author set version = 1, login = 'new' where id = 1");
        assertThat(here.login(1)).isEqualTo("new");

        here.jdbc().update("update author set version = 0, login = 'old' where id = 1");
        list("Author", CacheMode.NORMAL);
        list("Author", CacheMode.REFRESH);
        assertThat(here.login(1)).isEqualTo("new");

        here.jdbc().update("update author set version = 2, login = 'newer' where id = 1");
        list("Author", CacheMode.NORMAL);
        assertThat(here.login(1)).isEqualTo("newer");
    }

    @Test
    void anOlderVersionDoesNotReplaceALoadThatAwaitsItsCommit() {
        here.jdbc().update("update author set version = 1, login = 'new' where id = 1");
        Session reader = begin(here);
        reader.find(Author.class, 1L);
        here.jdbc().update("update author set version = 0, login = 'old' where id = 1");
        list("Author", CacheMode.NORMAL);
        commit(reader);

        assertThat(here.login(1)).isEqualTo("new");
    }

    @Test
    void aRowWithoutAVersionIsRenewedAsByHibernatesOwnStrategies() {
        here.title(1);
        here.cents(1);
        here.jdbc().execute("update book set title = 'new'; update price set cents = 200");

        list("Book", CacheMode.NORMAL);
        list("Price", CacheMode.NORMAL);
        assertThat(here.title(1)).isEqualTo("old");
        assertThat(here.cents(1)).isEqualTo(200);

        list("Book", CacheMode.REFRESH);
        assertThat(here.title(1)).isEqualTo("new");
    }

    @Test
    void anotherRequestsQueryTakesNoHitFromARunningTransaction() {
        Consumer<Session> query = session -> Stream.of("Book", "Price", "Author a join fetch a.tags")
                .forEach(from -> session.createSelectionQuery("from " + from, Object.class)
                        .getResultList());
        here.sessions().inTransaction(query);
        Session running = begin(here);
        here.sessions().inTransaction(session -> session.persist(new Visit()));
        query.accept(begin(here));
        here.sessions().inTransaction(query);

        assertThat(here.statementsOf(() -> {
                    running.find(Book.class, 1L);
                    running.find(Price.class, Price.id(1));
                    assertThat(running.find(Author.class, 1L).tags).containsExactly("old");
                }))
                .isZero();
    }

    static Stream<Consumer<Session>> unreportedInserts() {
        return Stream.of(
                session -> session.persist(new Visit()),
                session -> session.doWork(connection -> {
                    try (var statement = connection.createStatement()) {
                        statement.execute("insert into visit default values");
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("unreportedInserts")
    void whatRestsOnAnUnreportedWriteIsSeenByNoOtherSessionNorAfterARollback(Consumer<Session> insert) {
        Session writer = begin(here);
        insert.accept(writer);
        assertThat(visits(writer, 1)).isEqualTo(1);
        assertThat(visits(writer, 2)).isEqualTo(1);
        assertThat(visits(open(here), 1)).isZero();

        writer.getTransaction().rollback();
        writer.clear();

        assertThat(here.sessions().getCache().contains(Board.class, BigDecimal.valueOf(2)))
                .isFalse();
        assertThat(visits(writer, 2)).isZero();
        assertThat(here.statementsOf(() -> assertThat(visits(open(here), 2)).isZero()))
                .isZero();
    }

    @Test
    void aTransactionThatHasWrittenCachesItsLoadsForItselfAndAfterItsCommitForAll() {
        Consumer<Session> read = session -> {
            session.clear();
            session.find(Country.class, 1L);
            assertThat(session.find(Author.class, 2L).tags).containsExactly("old");
            session.bySimpleNaturalId(Author.class).load("login2");
            session.find(Book.class, 2L);
            session.createSelectionQuery("select name from Country", String.class)
                    .setCacheable(true)
                    .getResultList();
        };
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "new";
        writer.persist(new Author(3, "login3"));
        writer.flush();
        read.accept(writer);
        assertThat(here.statementsOf(() -> read.accept(writer))).isZero();

        writer.getTransaction().commit();
        assertThat(here.statementsOf(() -> read.accept(writer))).isZero();
        assertThat(here.statementsOf(() -> read.accept(begin(here)))).isZero();
    }

    @Test
    void theFirstOfOverlappingTransactionsToCommitFillsTheCache() {
        List<Session> readers = List.of(begin(here), begin(here), begin(here));
        readers.forEach(reader -> List.of(1L, 2L).forEach(id -> reader.find(Country.class, id)));
        here.sessions().getCache().evict(Country.class, 2L);

        commit(readers.get(1));

        assertThat(here.statementsOf(() -> here.country(1))).isZero();
        assertThat(here.statementsOf(() -> here.country(2))).isEqualTo(1);
    }

    @Test
    void aSnapshotIsNotGivenWhatWasCommittedAfterItBegan() {
        Session writer = begin(here);
        writer.persist(new Visit());
        visits(writer, 1);
        Session reader = snapshot(here);
        commit(writer);

        assertThat(visits(reader, 1)).isZero();
        assertThat(visits(open(here), 1)).isEqualTo(1);
    }

    @Test
    void aDecimalIdIsOneKeyAtAnyScale() {
        open(here).find(Board.class, new BigDecimal("1"));

        here.sessions().inTransaction(session -> session.find(Board.class, new BigDecimal("1.00")).name = "new");

        assertThat(open(here).find(Board.class, new BigDecimal("1")).name).isEqualTo("new");
    }

    @Test
    void aTimeIsOneKeyInAnyZoneAndClass() {
        Instant noon = Instant.parse("2020-01-01T12:00:00Z");
        RegionKeys keys = new RegionKeys("Event", "Event");

        assertThat(Stream.of(
                                Date.from(noon),
                                Timestamp.from(noon),
                                GregorianCalendar.from(noon.atZone(ZoneOffset.ofHours(1))),
                                noon.atOffset(ZoneOffset.ofHours(2)),
                                noon.atZone(ZoneOffset.ofHours(3)))
                        .map(time -> keys.of(new Object[] {time}, null)))
                .containsOnly(List.of("Event", List.of(noon)));
    }

    private static int visits(Session session, int board) {
        return session.find(Board.class, BigDecimal.valueOf(board)).visits;
    }

    private static void list(String entity, CacheMode mode) {
        here.sessions()
                .inTransaction(session -> session.createSelectionQuery("from " + entity, Object.class)
                        .setCacheMode(mode)
                        .getResultList());
    }
}

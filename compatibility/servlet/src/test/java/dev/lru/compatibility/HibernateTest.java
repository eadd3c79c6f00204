package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.test.AutoConfigureLru;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.TestPropertySource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

class HibernateTest {

    /** A slice that asks Hibernate for a second-level cache, as the application's own properties would. */
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    @TestPropertySource(
            properties = {
                "spring.jpa.properties.hibernate.cache.use_second_level_cache=true",
                "spring.jpa.properties.hibernate.cache.use_query_cache=true",
                "spring.jpa.properties.hibernate.generate_statistics=true",
                "lru.defaults.max-weight=1MB"
            })
    abstract static class WithAShelf extends JpaSlice {

        SessionFactory sessions;

        @BeforeEach
        void stock(@Autowired EntityManagerFactory factory) {
            sessions = factory.unwrap(SessionFactory.class);
            sessions.inTransaction(session -> {
                session.createMutationQuery("delete Shelf").executeUpdate();
                session.persist(new Shelf());
            });
            sessions.getCache().evictAllRegions();
        }

        /** The entity, its collection, its natural id and a query, each read by a new session. */
        List<Object> read(String label) {
            return List.<Function<Session, Object>>of(
                            session -> session.find(Shelf.class, Shelf.PLACE).colour,
                            session -> String.join(",", session.find(Shelf.class, Shelf.PLACE).topics),
                            session -> session.bySimpleNaturalId(Shelf.class).load(label) != null,
                            session -> session.createSelectionQuery("select colour from Shelf", String.class)
                                    .setCacheable(true)
                                    .getSingleResult())
                    .stream()
                    .map(sessions::fromSession)
                    .toList();
        }

        long statementsToReadAgain(String label) {
            sessions.getStatistics().clear();
            read(label);
            return sessions.getStatistics().getPrepareStatementCount();
        }
    }

    @Nested
    class PlainSlice extends WithAShelf {

        @Test
        void startsAndCachesNothing() {
            read("old");

            assertThat(statementsToReadAgain("old")).isGreaterThanOrEqualTo(4);
        }
    }

    @Nested
    @AutoConfigureLru
    class WithTheCache extends WithAShelf {

        @Test
        void cachesEveryKindOfDataAndWeighsIt(@Autowired LruCacheManager manager) {
            assertThat(read("old")).containsExactly("old", "old", true, "old");

            assertThat(statementsToReadAgain("old")).isZero();
            String shelves = Shelf.class.getName();
            assertThat(manager.getCache(shelves).getNativeCache().oldestFirst())
                    .containsExactly(List.of(shelves, List.of("study", 1)));
            List<String> regions = List.of(shelves, shelves + ".topics", "default-query-results-region");
            sessions.inTransaction(session -> change(session, "x".repeat(255)));
            read("old");
            assertThat(regions)
                    .map(name -> manager.getCache(name).getNativeCache().weight())
                    .allSatisfy(bytes -> assertThat(bytes).isBetween(500L, 2_000L));
        }

        @Test
        void aChangeIsSeenOnlyAfterItsCommitEvenIfTheRegionsAreCleared() {
            read("old");
            sessions.inTransaction(session -> {
                change(session, "new");
                sessions.getCache().evictAllRegions();
                assertThat(read("old")).containsExactly("old", "old", true, "old");
            });

            assertThat(read("old")).containsExactly("new", "new", false, "new");
            assertThat(statementsToReadAgain("new")).isZero();
        }

        @Test
        void aRollbackLeavesNoValueAndNoLock() {
            sessions.inSession(session -> {
                session.beginTransaction();
                change(session, "new");
                session.clear();
                assertThat(session.find(Shelf.class, Shelf.PLACE).colour).isEqualTo("new");
                session.getTransaction().rollback();
            });

            assertThat(read("old")).containsExactly("old", "old", true, "old");
            assertThat(statementsToReadAgain("old")).isZero();
        }

        @Test
        void aBulkUpdateEmptiesTheRegionUntilItsCommit() {
            read("old");
            sessions.inTransaction(session -> {
                session.createMutationQuery("update Shelf set colour = 'new'").executeUpdate();
                assertThat(session.find(Shelf.class, Shelf.PLACE).colour).isEqualTo("new");
                assertThat(read("old")).containsExactly("old", "old", true, "old");
            });

            assertThat(read("old")).containsExactly("new", "old", true, "new");
            assertThat(statementsToReadAgain("old")).isZero();
        }

        @Test
        void aRowThatAFilterOrARestrictionHidesIsNotFound() {
            Poster poster = new Poster();
            sessions.inTransaction(session -> session.persist(poster));
            IntPredicate isOnWall = wall -> sessions.fromTransaction(session -> {
                session.enableFilter("onWall").setParameter("wall", wall);
                return session.find(Poster.class, poster.id) != null;
            });

            sessions.getStatistics().clear();
            assertThat(IntStream.of(0, 1, 0).filter(isOnWall)).containsExactly(0, 0);
            assertThat(sessions.getStatistics().getPrepareStatementCount()).isEqualTo(2);

            sessions.inTransaction(session -> session.find(Poster.class, poster.id).wall = -1);
            assertThat(isOnWall.test(0)).isFalse();
            sessions.inSession(
                    session -> assertThat(session.find(Poster.class, poster.id)).isNull());
        }

        private static void change(Session session, String text) {
            Shelf shelf = session.find(Shelf.class, Shelf.PLACE);
            shelf.label = text;
            shelf.colour = text;
            shelf.topics.clear();
            shelf.topics.add(text);
            session.flush();
        }
    }
}

package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;

/** Notice n has level n, and is on board n. */
class HiddenRowsTest extends OnTwoShops {

    @Test
    void aRowThatAWriteHidesIsNotFound() {
        here.sessions().inTransaction(session -> {
            session.find(Notice.class, 1L).withdrawn = true;
            Notice third = new Notice();
            third.id = 3L;
            third.withdrawn = true;
            session.persist(third);
        });

        assertThat(open(here).find(Notice.class, 1L)).isNull();
        assertThat(open(here).find(Notice.class, 3L)).isNull();
    }

    @Test
    void aRowThatAWriteHidesLeavesItsOwnersCollectionAndNoOther() {
        List.of(1, 2).forEach(board -> noticesOn(open(here), board));

        here.sessions().inTransaction(session -> session.find(Notice.class, 1L).withdrawn = true);

        assertThat(noticesOn(open(here), 1)).isEmpty();
        assertThat(here.statementsOf(() -> assertThat(noticesOn(open(here), 2)).containsExactly(2L)))
                .isZero();
    }

    @Test
    void aFilterHidesACachedRowAndStillHasHits() {
        noticesOn(open(here), 1);

        assertThat(forLevels(2, 3).find(Notice.class, 1L)).isNull();
        assertThat(forLevels(1, 3).find(Notice.class, 1L)).isNotNull();
        assertThat(forLevels(2, 3).find(Notice.class, 1L)).isNull();
        assertThat(here.statementsOf(() -> forLevels(1, 3).find(Notice.class, 1L)))
                .isZero();
    }

    @Test
    void aHiddenRowThatCameWithACollectionOrANativeQueryStaysHidden() {
        noticesOn(open(here), 1);
        Session session = forLevels(3);
        List.of(1L, 2L).forEach(id -> session.find(Notice.class, id));

        assertThat(noticesOn(session, 1)).containsExactly(1L);
        assertThat(session.createNativeQuery("select * from notice", Notice.class)
                        .getResultList())
                .hasSize(2);

        assertThat(forLevels(3).find(Notice.class, 1L)).isNull();
        assertThat(forLevels(3).find(Notice.class, 2L)).isNull();
    }

    @Test
    void anEntityThatAFilterDoesNotConcernKeepsOneEntry() {
        here.country(1);

        assertThat(here.statementsOf(() -> forLevels(1).find(Country.class, 1L)))
                .isZero();
    }

    @Test
    void aWriteOnAnyInstanceReachesWhatWasLoadedThroughAFilter() {
        List.of(1L, 2L).forEach(id -> forLevels(1, 2).find(Notice.class, id));

        here.sessions().inTransaction(session -> session.find(Notice.class, 1L).level = 9);
        there.sessions().inTransaction(session -> session.find(Notice.class, 2L).level = 9);
        toHere.deliver();

        assertThat(forLevels(1, 2).find(Notice.class, 1L)).isNull();
        assertThat(forLevels(1, 2).find(Notice.class, 2L)).isNull();
    }

    private Session forLevels(Integer... levels) {
        Session session = open(here);
        session.enableFilter("audience").setParameterList("levels", levels);
        return session;
    }

    private static List<Long> noticesOn(Session session, int board) {
        return session.find(Board.class, BigDecimal.valueOf(board)).notices.stream()
                .map(notice -> notice.id)
                .toList();
    }
}

package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import org.hibernate.Session;
import org.junit.jupiter.api.Test;

class OtherInstanceTest extends OnTwoShops {

    @Test
    void anUpdateEvictsJustItsOwnKeysAndQueries() {
        Runnable readSecondRows = () -> {
            here.idOf("login2");
            here.title(2);
            here.cents(2);
            here.tags(2);
            here.country(1);
        };
        readSecondRows.run();
        here.title(1);
        here.cents(1);
        here.tags(1);
        here.titles();

        there.sessions().inTransaction(session -> {
            session.find(Book.class, 1L).title = "new";
            session.find(Price.class, Price.id(1)).cents = 200;
            session.find(Author.class, 1L).login = "new";
            session.find(Author.class, 1L).tags.clear();
        });
        toHere.deliver();

        assertThat(here.statementsOf(readSecondRows)).isZero();
        assertThat(here.idOf("login1")).isNull();
        assertThat(here.title(1)).isEqualTo("new");
        assertThat(here.cents(1)).isEqualTo(200);
        assertThat(here.tags(1)).isEmpty();
        assertThat(here.titles()).containsExactly("new", "old");
        assertThat(here.statementsOf(here::titles)).isZero();
    }

    @Test
    void anInsertADeleteAndABulkUpdateArrive() {
        here.title(1);
        here.titles();
        there.sessions().inTransaction(session -> session.persist(new Book(3, "third", null)));
        toHere.deliver();
        assertThat(here.titles()).containsExactly("old", "old", "third");

        there.sessions().inTransaction(session -> session.remove(session.find(Book.class, 1L)));
        toHere.deliver();
        assertThat(here.title(1)).isNull();
        assertThat(here.title(2)).isEqualTo("old");
        assertThat(here.titles()).containsExactly("old", "third");

        there.sessions()
                .inTransaction(session -> session.createNativeMutationQuery("update book set title = 'new'")
                        .executeUpdate());
        toHere.deliver();
        assertThat(here.title(2)).isEqualTo("new");
        assertThat(here.titles()).containsExactly("new", "new");
    }

    @Test
    void whatIsLoadedWhileTheOtherTransactionIsOpenGoesAtItsCommit() {
        Session writer = begin(there);
        writer.find(Book.class, 1L).title = "new";
        writer.flush();
        toHere.deliver();
        here.title(1);
        here.titles();

        commit(writer);
        toHere.deliver();

        assertThat(here.title(1)).isEqualTo("new");
        assertThat(here.titles()).containsExactly("new", "old");
    }

    @Test
    void aLoadLosesToAnEvictionThatArrivedSinceItsTransactionBegan() {
        Session reader = snapshot(here);
        there.rename(1, "new");
        toHere.deliver();

        assertThat(Shop.title(reader, 1)).isEqualTo("old");
        assertThat(Shop.title(reader, 2)).isEqualTo("old");
        assertThat(Shop.titles(reader)).containsExactly("old", "old");

        assertThat(here.region(BOOKS).oldestFirst()).containsExactly(2L);
        assertThat(here.titles()).containsExactly("new", "old");
    }

    @Test
    void aCommitLosesToAnEvictionThatArrivesWhileItsRowIsLocked() {
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "earlier";
        afterTheDatabaseCommits(writer, () -> {
            there.rename(1, "later");
            toHere.deliver();
        });
        commit(writer);

        assertThat(here.title(1)).isEqualTo("later");
    }

    @Test
    void anInsertLosesToAnEvictionThatOvertakesIt() {
        Session writer = begin(here);
        writer.persist(new Book(3, "earlier", null));
        afterTheDatabaseCommits(writer, () -> {
            there.rename(3, "later");
            toHere.deliver();
        });
        commit(writer);

        assertThat(here.title(3)).isEqualTo("later");
    }

    @Test
    void aCollectionIsNotRefilledFromAQueryWhoseInvalidationIsStillUnderWay() {
        here.fetchedTags(1);
        there.sessions()
                .inTransaction(session -> session.find(Author.class, 1L).tags.clear());

        toHere.deliverOnly(AUTHORS + ".tags");
        assertThat(here.fetchedTags(1)).containsExactly("old");
        toHere.deliver();

        assertThat(here.tags(1)).isEmpty();
    }

    @Test
    void aCollectionFromTheDatabaseIsCachedAfterAnOlderQueryResult() {
        here.titles();
        there.sessions()
                .inTransaction(session -> session.find(Author.class, 1L).tags.clear());
        toHere.deliver();

        here.sessions().inSession(session -> {
            Shop.titles(session);
            assertThat(session.find(Author.class, 1L).tags).isEmpty();
        });

        assertThat(here.statementsOf(() -> here.tags(1))).isZero();
    }

    @Test
    void aNaturalIdIsNotRefilledFromAnEntityWhoseEvictionIsStillUnderWay() {
        here.idOf("login1");
        there.sessions().inTransaction(session -> session.find(Author.class, 1L).login = "new");

        toHere.deliverOnly(AUTHORS + "##NaturalId");
        assertThat(here.login(1)).isEqualTo("login1");
        toHere.deliver();

        assertThat(here.idOf("login1")).isNull();
    }
}

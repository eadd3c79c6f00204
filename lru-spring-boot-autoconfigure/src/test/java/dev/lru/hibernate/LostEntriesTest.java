package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.lru.core.Lru;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.freshness.guard.Replica;
import org.hibernate.Session;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Hibernate's stock strategies answer wrongly once a lock or a timestamp is lost. */
class LostEntriesTest extends OnTwoShops {

    enum Loss {
        NONE(() -> {}),
        CAPACITY_0(() -> here.regions().forEach(region -> {
            region.resize(0);
            region.resize(100);
        })),
        CAPACITY_1(() -> {
            here.regions().forEach(region -> region.resize(1));
            here.country(2);
            here.fetchedTags(2);
            here.title(2);
        }),
        EXPIRY(() -> CLOCK.advance(LIFETIME)),
        CLEAR(() -> here.regions().forEach(Lru::clear)),
        ERROR(() -> here.regions().forEach(LostEntriesTest::failUnderItsLock)),
        REMOTE_CLEAR(() -> toHere.receivers.forEach(Replica::clearAll));

        private final Runnable happen;

        Loss(Runnable happen) {
            this.happen = happen;
        }
    }

    private static void failUnderItsLock(Lru<Object, Object> region) {
        Guard overflowing = new Guard() {
            @Override
            public Runnable record(Invalidation change) {
                throw new StackOverflowError();
            }
        };
        assertThatExceptionOfType(StackOverflowError.class)
                .isThrownBy(() -> Entries.of(region).invalidate(Invalidation.ALL, RemovalReason.CLEARED, overflowing));
        assertThat(region.size()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatIsBeingChangedIsNotCached(Loss loss) {
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "new";
        writer.find(Price.class, Price.id(1)).cents = 200;
        writer.find(Author.class, 1L).tags.add("new");
        writer.flush();
        loss.happen.run();

        assertThat(here.title(1)).isEqualTo("old");
        assertThat(here.cents(1)).isEqualTo(100);
        assertThat(here.tags(1)).containsExactly("old");
        assertThat(here.titles()).containsExactly("old", "old");

        writer.clear();
        assertThat(Shop.title(writer, 1)).isEqualTo("new");
        assertThat(writer.find(Price.class, Price.id(1)).cents).isEqualTo(200);
        assertThat(writer.find(Author.class, 1L).tags).containsExactlyInAnyOrder("old", "new");
        assertThat(Shop.titles(writer)).containsExactly("new", "old");
        assertThat(here.title(1)).isEqualTo("old");
        assertThat(here.titles()).containsExactly("old", "old");

        commit(writer);
        assertThat(here.title(1)).isEqualTo("new");
        assertThat(here.cents(1)).isEqualTo(200);
        assertThat(here.tags(1)).containsExactlyInAnyOrder("old", "new");
        assertThat(here.titles()).containsExactly("new", "old");
    }

    @ParameterizedTest
    @EnumSource
    void aLoadFromBeforeACommitIsNotCachedAfterIt(Loss loss) {
        Session reader = snapshot(here);
        here.sessions().inTransaction(session -> {
            session.find(Book.class, 1L).title = "new";
            session.find(Price.class, Price.id(1)).cents = 200;
            session.remove(session.find(Country.class, 1L));
        });
        loss.happen.run();

        assertThat(Shop.title(reader, 1)).isEqualTo("old");
        assertThat(reader.find(Price.class, Price.id(1)).cents).isEqualTo(100);
        assertThat(reader.find(Country.class, 1L).name).isEqualTo("old");
        assertThat(Shop.titles(reader)).containsExactly("old", "old");

        assertThat(here.title(1)).isEqualTo("new");
        assertThat(here.cents(1)).isEqualTo(200);
        assertThat(here.country(1)).isNull();
        assertThat(here.titles()).containsExactly("new", "old");
    }

    @ParameterizedTest
    @EnumSource
    void aBulkUpdateIsSeenByItsTransactionAloneUntilItCommits(Loss loss) {
        here.title(1);
        Session writer = begin(here);
        writer.createMutationQuery("update Book set title = 'new'").executeUpdate();
        loss.happen.run();

        assertThat(here.title(1)).isEqualTo("old");
        assertThat(Shop.title(writer, 1)).isEqualTo("new");
        assertThat(here.title(1)).isEqualTo("old");

        afterTheDatabaseCommits(writer, () -> assertThat(here.title(1)).isEqualTo("new"));
        commit(writer);
        assertThat(here.title(1)).isEqualTo("new");
        assertThat(here.titles()).containsExactly("new", "new");
        assertThat(here.statementsOf(here::titles)).isZero();
    }
}

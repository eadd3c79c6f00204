package dev.lru.audit;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.repository.CrudRepository;

class LazyHandOverTest extends AuditTestBase {

    @Entity
    static class Team {
        @Id
        long id;
    }

    @Entity
    static class Player {
        @Id
        long id;

        @ElementCollection
        Set<String> medals;

        @ManyToOne(fetch = FetchType.LAZY)
        Team team;

        Set<String> getMedals() {
            return medals;
        }
    }

    interface Players extends CrudRepository<Player, Long> {
        @EntityGraph(attributePaths = "medals")
        Player findWholeById(long id);
    }

    interface Loader {
        Player load(long id);
    }

    record Card(long id, Set<String> medals) {
        static Card of(Player player) {
            return new Card(player.id, player.getMedals());
        }
    }

    record CopyingCard(Set<String> medals) {
        CopyingCard {
            medals = Set.copyOf(medals);
        }
    }

    static class Sheet {
        Team team;

        void setTeam(Team team) {
            this.team = team;
        }
    }

    static class Wrapper<T> {
        List<T> content;
    }

    static class Wrong {
        EntityManager entities;
        Players players;

        @Cacheable("a")
        public Card direct(long id) {
            return new Card(id, entities.find(Player.class, id).medals);
        }

        @Cacheable("b")
        public Optional<Card> mapped(long id) {
            return players.findById(id).map(Card::of);
        }

        @Cacheable("c")
        public Sheet set(long id) {
            Team team = entities.find(Player.class, id).team;
            Sheet sheet = new Sheet();
            sheet.setTeam(team);
            return sheet;
        }

        @Cacheable("d")
        public Wrapper<Player> wrapped() {
            return null;
        }
    }

    static class Right {
        EntityManager entities;
        Players players;
        Loader loader;

        @Cacheable("a")
        public Card copied(long id) {
            return new Card(id, Set.copyOf(entities.find(Player.class, id).medals));
        }

        @Cacheable("b")
        public CopyingCard copiedByTheRecord(long id) {
            return new CopyingCard(entities.find(Player.class, id).medals);
        }

        @Cacheable("c")
        public Card byGraph(long id) {
            return Card.of(players.findWholeById(id));
        }

        @Cacheable("d")
        public Card byQuery() {
            return Card.of(entities.createQuery("from Player p join fetch p.medals", Player.class)
                    .getSingleResult());
        }

        @Cacheable("e")
        public Card initialized(long id) {
            Player player = entities.find(Player.class, id);
            Hibernate.initialize(player.medals);
            return Card.of(player);
        }

        @Cacheable("f")
        public Card touched(long id) {
            Player player = entities.find(Player.class, id);
            return new Card(player.getMedals().size(), player.medals);
        }

        @Cacheable("g")
        public Card byAnotherBean(long id) {
            return Card.of(loader.load(id));
        }

        @Cacheable("h")
        public Wrapper<Team> wrapped() {
            return null;
        }
    }

    @Test
    void aLazyAssociationInARecordOrDtoIsAWarning() {
        String holds = ": what it caches holds the lazy association Player.";
        assertThat(warningOf(runner.withBean(Wrong.class)))
                .contains(
                        "direct(long)" + holds + "medals",
                        "mapped(long)" + holds + "medals",
                        "set(long)" + holds + "team",
                        "wrapped()" + holds + "medals");
    }

    @Test
    void anAssociationThatMayBeLoadedIsAccepted() {
        assertSilent(runner.withBean(Right.class));
    }
}

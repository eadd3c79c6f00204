package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;

/** Each tenant has entries of its own, for rows that all tenants may share. */
class TenantsTest extends OnTwoShops {

    @Test
    void tenantsHaveEntriesOfTheirOwn() {
        assertThat(List.of("a", "b", "a", "b"))
                .map(tenant -> here.statementsOf(() -> as(tenant, here).find(Country.class, 1L)))
                .containsExactly(1L, 1L, 0L, 0L);
    }

    @Test
    void aWriteReachesEveryTenantsEntriesOfThatRowOnEveryInstance() {
        List.of(here, there).forEach(shop -> read(as("a", shop), "login1"));
        as("a", there).find(Book.class, 2L);

        Session writer = as("b", here);
        writer.beginTransaction();
        writer.find(Book.class, 1L).title = "new";
        writer.find(Price.class, Price.id(1)).cents = 200;
        writer.find(Author.class, 1L).login = "new";
        writer.find(Author.class, 1L).tags.clear();
        commit(writer);
        toThere.deliver();

        assertThat(there.region(BOOKS).oldestFirst()).containsExactly(List.of(BOOKS, "a", 2L));
        assertThat(here.region(BOOKS).oldestFirst()).containsExactly(List.of(BOOKS, "b", 1L));
        for (Shop shop : List.of(here, there)) {
            assertThat(read(as("a", shop), "login1")).containsExactly(false, "new", 200, 0);
        }
    }

    @Test
    void anotherTenantsLoadLosesToAWriteThatIsOpenOrCameAfterIt() {
        Session early = as("a", here);
        Session writer = as("b", here);
        writer.beginTransaction();
        writer.find(Book.class, 1L).title = "new";
        writer.flush();

        assertThat(Shop.title(as("c", here), 1)).isEqualTo("old");
        assertThat(here.region(BOOKS).oldestFirst()).isEmpty();

        commit(writer);
        Shop.title(early, 1);
        assertThat(here.region(BOOKS).oldestFirst()).containsExactly(List.of(BOOKS, "b", 1L));
    }

    @Test
    void anEvictByIdReachesEveryTenant() {
        List.of("a", "b").forEach(tenant -> read(as(tenant, here), "login1"));
        here.jdbc().execute("update book set title = 'new'; update price set cents = 200; delete from author_tags");

        here.sessions().getCache().evict(Book.class, 1L);
        here.sessions().getCache().evict(Price.class, Price.id(1));
        here.sessions().getCache().evictCollectionData(AUTHORS + ".tags", 1L);

        for (String tenant : List.of("a", "b")) {
            assertThat(read(as(tenant, here), "login1")).containsExactly(true, "new", 200, 0);
        }
    }

    private static List<Object> read(Session session, String login) {
        return List.of(
                session.bySimpleNaturalId(Author.class).load(login) != null,
                Shop.title(session, 1),
                session.find(Price.class, Price.id(1)).cents,
                session.find(Author.class, 1L).tags.size());
    }

    private Session as(Object tenant, Shop shop) {
        return closeLater(shop.sessions().withOptions().tenantIdentifier(tenant).openSession());
    }
}

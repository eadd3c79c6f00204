package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Cacheable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.Formula;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

class JpaTest {

    @Entity(name = "Writer")
    static class Writer {
        @Id
        Long id;

        String name;

        @OneToMany(mappedBy = "writer")
        @OrderBy("id")
        List<Novel> novels = new ArrayList<>();

        List<String> titles() {
            return novels.stream().map(novel -> novel.title).toList();
        }
    }

    @Entity(name = "Novel")
    static class Novel {
        @Id
        Long id;

        String title;

        @ManyToOne(fetch = FetchType.EAGER)
        Writer writer;

        String describe() {
            return title + " by " + writer.name;
        }
    }

    @Entity(name = "Genre")
    @Cacheable
    @Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
    static class Genre {
        @Id
        Long id;

        String name;

        @Formula("(select count(*) from Writer w)")
        int writers;
    }

    static class Unit {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            LocalContainerEntityManagerFactoryBean unit = new LocalContainerEntityManagerFactoryBean();
            unit.setDataSource(dataSource);
            unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            unit.setManagedTypes(
                    PersistenceManagedTypes.of(Writer.class.getName(), Novel.class.getName(), Genre.class.getName()));
            unit.setJpaPropertyMap(
                    Map.of("hibernate.hbm2ddl.auto", "create-only", "hibernate.cache.use_query_cache", true));
            return unit;
        }

        @Bean
        JpaTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }
    }

    private static SqlApp app;
    private static EntityManager entities;

    @BeforeAll
    static void start() {
        app = new SqlApp(Server.POSTGRESQL.newDatabase(), List.of(Unit.class), "lru.hibernate.enabled=true");
        entities =
                SharedEntityManagerCreator.createSharedEntityManager(app.context.getBean(EntityManagerFactory.class));
    }

    @AfterAll
    static void stop() {
        if (app != null) {
            app.close();
        }
    }

    @BeforeEach
    void fill() {
        app.run(
                "delete from novel; delete from writer; delete from genre",
                "insert into writer (id, name) values (1, 'Ann'), (2, 'Bo'), (3, 'Cy')",
                "insert into novel (id, title, writer_id) values (1, 'A', 1), (2, 'B', 2), (3, 'C', 3)",
                "insert into genre (id, name) values (1, 'Crime'), (2, 'Epic')");
        app.context.getBean(CacheManager.class).getCache("rows").clear();
    }

    private static <T> T reading(Supplier<T> work) {
        TransactionTemplate transaction = app.transaction();
        transaction.setReadOnly(true);
        return transaction.execute(status -> work.get());
    }

    private static void writing(Runnable work) {
        app.transaction().executeWithoutResult(status -> work.run());
    }

    private static String novel(long id) {
        return app.cached(
                "novel " + id,
                () -> reading(() -> {
                    Novel found = entities.find(Novel.class, id);
                    return found == null ? "none" : found.describe();
                }));
    }

    private static List<String> titles(long writer) {
        return app.cached(
                "titles " + writer,
                () -> reading(() -> entities.find(Writer.class, writer).titles()));
    }

    private static String genre(long id) {
        return reading(() -> {
            Genre found = entities.find(Genre.class, id);
            return found.name + " " + found.writers;
        });
    }

    /** The entries that the write evicts, with their new values. */
    private static Map<String, Object> evictedBy(Runnable write) {
        Map<String, Supplier<Object>> all = new LinkedHashMap<>();
        for (long id : new long[] {1, 2, 3}) {
            all.put("novel " + id, () -> novel(id));
            all.put("titles " + id, () -> titles(id));
        }
        all.values().forEach(Supplier::get);
        writing(write);
        Map<String, Object> evicted = new LinkedHashMap<>();
        all.forEach((name, read) -> {
            int before = app.loads.get();
            Object value = read.get();
            if (app.loads.get() > before) {
                evicted.put(name, value);
            }
        });
        return evicted;
    }

    @Test
    void dirtyCheckingEvictsTheRowAndItsList() {
        assertThat(evictedBy(() -> entities.find(Novel.class, 1L).title = "Z"))
                .isEqualTo(Map.of("novel 1", "Z by Ann", "titles 1", List.of("Z")));
    }

    @Test
    void aJoinedRowEvictsOnlyTheEntriesThatShowIt() {
        assertThat(evictedBy(() -> entities.find(Writer.class, 2L).name = "Bea"))
                .isEqualTo(Map.of("novel 2", "B by Bea", "titles 2", List.of("B")));
    }

    @Test
    void movingARowEvictsBothItsLists() {
        assertThat(evictedBy(() -> entities.find(Novel.class, 1L).writer = entities.find(Writer.class, 2L)))
                .isEqualTo(Map.of("novel 1", "A by Bo", "titles 1", List.of(), "titles 2", List.of("A", "B")));
    }

    @Test
    void anInsertEvictsOnlyItsListAndTheEntriesThatFoundNothing() {
        assertThat(novel(4)).isEqualTo("none");

        assertThat(evictedBy(() -> {
                    Novel added = new Novel();
                    added.id = 4L;
                    added.title = "D";
                    added.writer = entities.getReference(Writer.class, 3L);
                    entities.persist(added);
                }))
                .isEqualTo(Map.of("titles 3", List.of("C", "D")));
        assertThat(novel(4)).isEqualTo("D by Cy");
    }

    @Test
    void aBulkUpdateEvictsItsRow() {
        assertThat(evictedBy(() -> entities.createQuery("update Novel n set n.title = 'Y' where n.id = :id")
                        .setParameter("id", 3L)
                        .executeUpdate()))
                .isEqualTo(Map.of("novel 3", "Y by Cy", "titles 3", List.of("Y")));
    }

    @Test
    void aLoadRestsOnWhatItGotFromTheSessionWithNoSql() {
        reading(() -> {
            entities.find(Novel.class, 1L);
            entities.find(Writer.class, 2L).titles();
            return List.of(novel(1), titles(2));
        });
        int loads = app.loads.get();

        app.run("update novel set title = 'Q' where id = 1 and writer_id = 1");
        assertThat(titles(2)).containsExactly("B");
        assertThat(app.loads).hasValue(loads);

        app.run("insert into novel (id, title, writer_id) values (5, 'E', 2)");
        assertThat(novel(1)).isEqualTo("Q by Ann");
        assertThat(titles(2)).containsExactly("B", "E");
    }

    @Test
    void aLoadRestsOnTheSessionsEntitiesBehindTheOneThatItAskedFor() {
        reading(() -> {
            entities.find(Novel.class, 1L);
            return novel(1);
        });

        app.run("update writer set name = 'Ada' where id = 1");

        assertThat(novel(1)).isEqualTo("A by Ada");
    }

    @Test
    void aTransactionSeesItsChangesBeforeTheyAreFlushed() {
        novel(1);

        app.transaction().executeWithoutResult(status -> {
            Novel novel = entities.find(Novel.class, 1L);
            int loads = app.loads.get();
            assertThat(novel(1)).isEqualTo("A by Ann");
            assertThat(app.loads).hasValue(loads);
            novel.title = "X";
            assertThat(novel(1)).isEqualTo("X by Ann");
            novel.title = "Y";
            assertThat(novel(1)).isEqualTo("Y by Ann");
            status.setRollbackOnly();
        });

        assertThat(novel(1)).isEqualTo("A by Ann");
    }

    @Test
    void aJdbcWriteEvictsTheRegionsRowAndWhatWasLoadedFromIt() {
        genre(1);
        genre(2);
        assertThat(app.cached("genre", () -> genre(1))).isEqualTo("Crime 3");
        jakarta.persistence.Cache regions = entities.getEntityManagerFactory().getCache();

        app.run("update genre set name = 'Noir' where id = 1");

        assertThat(regions.contains(Genre.class, 1L)).isFalse();
        assertThat(regions.contains(Genre.class, 2L)).isTrue();
        assertThat(app.cached("genre", () -> genre(1))).isEqualTo("Noir 3");

        app.run("insert into writer (id) values (4)");

        assertThat(app.cached("genre", () -> genre(1))).isEqualTo("Noir 4");
    }

    @Test
    void aJdbcWriteEvictsACachedQueryAndWhatWasLoadedFromIt() {
        Supplier<List<String>> names =
                () -> reading(() -> entities.createQuery("select w.name from Writer w order by w.id", String.class)
                        .setHint("org.hibernate.cacheable", true)
                        .getResultList());
        names.get();
        app.cached("names", names);

        app.run("update writer set name = 'Ada' where id = 1");

        assertThat(app.cached("names", names)).containsExactly("Ada", "Bo", "Cy");
    }
}

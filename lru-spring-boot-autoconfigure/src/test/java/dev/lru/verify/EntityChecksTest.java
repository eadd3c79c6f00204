package dev.lru.verify;

import static dev.lru.verify.CheckOutcome.DISCARDED;
import static dev.lru.verify.CheckOutcome.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Cached entities, whose sessions stay open so that a careless comparison would load their associations. */
class EntityChecksTest extends CheckedApplication {

    private static final DriverManagerDataSource DATABASE =
            new DriverManagerDataSource("jdbc:h2:mem:entity-checks;DB_CLOSE_DELAY=-1");
    private static final JdbcTemplate JDBC = new JdbcTemplate(DATABASE);
    private static EntityManagerFactory factory;

    @Entity(name = "Staff")
    static class Staff {
        @Id
        int id;

        String name;

        @ManyToOne(fetch = FetchType.LAZY)
        Staff boss;

        @OneToMany(mappedBy = "boss")
        List<Staff> team = new ArrayList<>();
    }

    private final List<EntityManager> sessions = new ArrayList<>();
    private final Callable<Staff> load = () -> session().find(Staff.class, 2);

    @BeforeAll
    static void startHibernate() {
        LocalContainerEntityManagerFactoryBean bean = new LocalContainerEntityManagerFactoryBean();
        bean.setDataSource(DATABASE);
        bean.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        bean.setManagedTypes(PersistenceManagedTypes.of(Staff.class.getName()));
        bean.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create"));
        bean.afterPropertiesSet();
        factory = bean.getObject();
    }

    @AfterAll
    static void stopHibernate() {
        factory.close();
    }

    @BeforeEach
    void fill() {
        JDBC.update(
                "merge into staff (id, name, boss_id) values (1, 'a', null), (2, 'b', 1), (3, 'c', 2), (4, 'd', 2)");
        start();
    }

    @AfterEach
    void closeSessions() {
        sessions.forEach(EntityManager::close);
    }

    private EntityManager session() {
        sessions.add(factory.createEntityManager());
        return sessions.get(sessions.size() - 1);
    }

    private Staff find() throws Exception {
        return (Staff) catalogue.find(2, load);
    }

    @Test
    void aCheckLoadsNoAssociation() throws Exception {
        find();
        Staff cached = find();

        assertThat(summary().counts()).containsOnly(entry(RIGHT, 1L));
        assertThat(Hibernate.isInitialized(cached.boss)).isFalse();
        assertThat(Hibernate.isInitialized(cached.team)).isFalse();
    }

    @Test
    void loadingAnAssociationLaterIsNoChangeOfTheObject() throws Exception {
        Staff cached = find();
        Hibernate.initialize(cached.boss);
        Hibernate.initialize(cached.team);
        assertThat(find()).isSameAs(cached);

        JDBC.update("update staff set name = 'renamed' where id = 2");

        assertThat(find().name).isEqualTo("renamed");
        assertThat(summary().findings()).singleElement().asString().contains("differs at 'name'", "no evict");
    }

    @Test
    void anUnloadedAssociationIsComparedByItsId() throws Exception {
        find();
        JDBC.update("update staff set boss_id = 3 where id = 2");
        find();

        assertThat(summary().findings()).singleElement().asString().contains("differs at 'boss'");
    }

    @Test
    void aFetchedCollectionIsComparedByItsElements() throws Exception {
        Callable<Staff> withTeam = () -> session()
                .createQuery("from Staff s join fetch s.team where s.id = 2", Staff.class)
                .getSingleResult();
        ((Staff) catalogue.find(2, withTeam)).team.get(0).name = "changed";
        catalogue.find(2, withTeam);

        assertThat(summary().findings()).singleElement().asString().contains("after it was stored at 'team[*].name'");
    }

    @Test
    void anUnsavedChangeInTheCallersSessionIsNoFinding() throws Exception {
        find();
        EntityManager inView = session();
        TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(inView));
        try {
            inView.find(Staff.class, 2).name = "being edited";

            assertThat(((Staff) catalogue.find(2, () -> inView.find(Staff.class, 2))).name)
                    .isEqualTo("b");
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
        assertThat(summary().counts()).containsOnly(entry(DISCARDED, 1L));
    }
}

package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RetainedSizeHibernateTest {

    private static final int TEXT = 20_000;

    private static SessionFactory database;

    @Entity(name = "Article")
    static class Article {
        @Id
        long id;

        @Column(length = TEXT)
        String text;

        @ManyToOne(fetch = FetchType.LAZY)
        Article cites;

        @ElementCollection
        @Column(length = TEXT)
        List<String> drafts = new ArrayList<>();

        @ElementCollection
        Set<String> tags = new HashSet<>();

        @ElementCollection
        Map<String, String> links = new HashMap<>();
    }

    @BeforeAll
    static void storeAShortArticleThatCitesALongOne() {
        database = new Configuration()
                .addAnnotatedClass(Article.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:weigher")
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .buildSessionFactory();
        database.inTransaction(session -> {
            Article cited = new Article();
            cited.id = 2;
            cited.text = "x".repeat(TEXT);
            Article citing = new Article();
            citing.id = 1;
            citing.cites = cited;
            citing.drafts.add("y".repeat(TEXT));
            session.persist(cited);
            session.persist(citing);
        });
    }

    @AfterAll
    static void close() {
        database.close();
    }

    @Test
    void loadsNothingEvenThroughJdkWrappers() {
        database.inSession(session -> {
            Article article = session.find(Article.class, 1L);
            Object[] value = {
                article,
                Collections.unmodifiableList(article.drafts),
                Collections.unmodifiableSet(Collections.synchronizedSet(article.tags)),
                Collections.unmodifiableMap(article.links),
                Collections.unmodifiableList(new ArrayList<>(List.of(article.cites)))
            };

            assertThat(RetainedSize.of(1L, value)).isBetween(300L, 2000L);
            assertThat(new SampledWeigher().estimate(1L, value)).isBetween(300L, 2000L);
            assertThat(new Object[] {article.cites, article.drafts, article.tags, article.links})
                    .allSatisfy(
                            lazy -> assertThat(Hibernate.isInitialized(lazy)).isFalse());
        });
    }

    @Test
    void countsWhatHasBeenLoaded() {
        database.inSession(session -> {
            Article article = session.find(Article.class, 1L);
            Hibernate.initialize(article.cites);
            Hibernate.initialize(article.drafts);

            assertThat(RetainedSize.of(1L, article)).isBetween(2L * TEXT, 2L * TEXT + 3000);
        });
    }

    @Test
    void countsTheRowBehindAProjection() {
        database.inSession(session -> assertThat(List.of(
                        session.createQuery("select text as text from Article where id = 2", Tuple.class)
                                .getSingleResult(),
                        session.createNativeQuery("select text from Article where id = 2", Tuple.class)
                                .getSingleResult()))
                .allSatisfy(row -> assertThat(RetainedSize.of(2L, row)).isBetween((long) TEXT, TEXT + 2000L)));
    }

    @Test
    void staysOutOfTheSession() {
        database.inSession(session -> {
            Article cited = session.find(Article.class, 2L);
            long alone = RetainedSize.of(2L, cited);
            Hibernate.initialize(session.find(Article.class, 1L).drafts);

            assertThat(RetainedSize.of(2L, cited)).isEqualTo(alone).isLessThan(TEXT + 2000);
        });
    }
}

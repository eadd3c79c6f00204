package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.annotation.Transactional;

/** A catalogue with each kind of mistake that checked hits find. */
@SpringBootTest(properties = "lru.defaults.verify=100%")
@Import(VerifyTest.Catalogue.class)
@ExtendWith(OutputCaptureExtension.class)
class VerifyTest {

    @Entity(name = "Article")
    static class Article {
        @Id
        long id;

        String name;

        @ManyToOne(fetch = FetchType.LAZY)
        Article successor;
    }

    static class Catalogue {
        static final ThreadLocal<Long> TENANT = new ThreadLocal<>();

        private final EntityManager entities;

        Catalogue(EntityManager entities) {
            this.entities = entities;
        }

        @Transactional
        public void fill() {
            Article last = null;
            for (long id = 1; id <= 2; id++) {
                Article article = new Article();
                article.id = id;
                article.name = "name" + id;
                article.successor = last;
                last = entities.merge(article);
            }
        }

        @Cacheable("articles")
        @Transactional(readOnly = true)
        public Article find(long id) {
            return entities.find(Article.class, id);
        }

        @Cacheable(cacheNames = "articleLists", key = "#prefix")
        public List<Article> search(String prefix, int limit) {
            return entities.createQuery("from Article where name like :pattern order by id", Article.class)
                    .setParameter("pattern", prefix + "%")
                    .setMaxResults(limit)
                    .getResultList();
        }

        @Cacheable("favourites")
        public String favourite() {
            return entities.find(Article.class, TENANT.get()).name;
        }

        @CacheEvict(cacheNames = "articles", key = "#id")
        @Transactional
        public void rename(long id, String name) {
            entities.find(Article.class, id).name = name;
        }
    }

    @Autowired
    private Catalogue catalogue;

    @BeforeEach
    void reset(@Autowired CacheManager caches) {
        catalogue.fill();
        caches.getCacheNames().forEach(name -> caches.getCache(name).clear());
    }

    @Test
    void aRightEvictRaisesNoAlarmAndNothingLazyIsLoaded(CapturedOutput output) {
        catalogue.find(2);
        catalogue.rename(2, "renamed");
        Article loaded = catalogue.find(2);

        assertThat(catalogue.find(2)).isSameAs(loaded);
        assertThat(Hibernate.isInitialized(loaded.successor)).isFalse();
        assertThat(output).doesNotContain("wrong value");
    }

    @Test
    void findsAMissingEvict(CapturedOutput output) {
        catalogue.search("name", 9);
        catalogue.rename(2, "name changed");

        assertThat(catalogue.search("name", 9).get(1).name).isEqualTo("name changed");
        assertThat(output).contains("differs at '[1].name'. Either the source changed with no evict");
    }

    @Test
    void findsAChangedObject(CapturedOutput output) {
        catalogue.find(2).name = "scribbled";

        assertThat(catalogue.find(2).name).isEqualTo("name2");
        assertThat(output).contains("changed after it was stored at 'name'").doesNotContain("scribbled");
    }

    @Test
    void findsAnArgumentThatTheKeyLeavesOut(CapturedOutput output) {
        catalogue.search("name", 1);

        assertThat(catalogue.search("name", 2)).hasSize(2);
        assertThat(output).contains("the key leaves out 'limit'");
    }

    @Test
    void findsATenantOutsideTheKey(CapturedOutput output) {
        Catalogue.TENANT.set(1L);
        catalogue.favourite();
        Catalogue.TENANT.set(2L);

        assertThat(catalogue.favourite()).isEqualTo("name2");
        assertThat(output).contains("Catalogue.favourite()", "such as a tenant");
    }
}

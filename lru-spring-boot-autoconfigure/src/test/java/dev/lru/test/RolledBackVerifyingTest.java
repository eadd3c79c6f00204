package dev.lru.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.test.Library.Shelf;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.Verifier;
import jakarta.persistence.EntityManager;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Import;

/** Each test takes its findings, which would otherwise fail it. */
@DataJpaTest(showSql = false)
@AutoConfigureLru(verify = true)
@Import(RolledBackVerifyingTest.Labels.class)
class RolledBackVerifyingTest {

    static class Labels {
        @Autowired
        private EntityManager session;

        @Cacheable("labels")
        public String of(long id) {
            return session.find(Shelf.class, id).label;
        }

        @Cacheable("entities")
        public Shelf shelf(long id) {
            return session.find(Shelf.class, id);
        }

        @CachePut(cacheNames = "labels", key = "#id")
        public String put(long id, String label) {
            return label;
        }

        @CacheEvict(
                cacheNames = {"labels", "entities"},
                key = "#id")
        public void evicting(long id, Runnable write) {
            write.run();
        }
    }

    @Autowired
    private Labels labels;

    @Autowired
    private Verifier verifier;

    private final Shelf shelf = new Shelf();

    @BeforeEach
    void save(@Autowired EntityManager session) {
        labels.evicting(0, () -> session.persist(shelf));
    }

    private List<String> findings() throws InterruptedException {
        return verifier.takeFindings();
    }

    @Test
    void aWriteWithNoEvictIsFoundEvenIfAnEvictComesLater() throws Exception {
        labels.of(0);
        shelf.label = "new";

        assertThat(labels.of(0)).isEqualTo("new");
        labels.evicting(0, () -> {});

        assertThat(findings()).singleElement().asString().contains("Labels.of(long)", "no evict");
    }

    @Test
    void soIsOneThatChangesTheCachedEntityItself() throws Exception {
        labels.shelf(0);
        shelf.label = "new";
        labels.shelf(0);

        assertThat(findings()).singleElement().asString().contains("Labels.shelf(long)", "NOT_SUPPORTED");
    }

    @Test
    void rightEvictsAndPutsRaiseNoAlarm(@Autowired LruCacheManager manager) throws Exception {
        Runnable read = () -> {
            labels.of(0);
            labels.shelf(0);
        };
        read.run();
        labels.evicting(0, () -> {
            shelf.label = "new";
            read.run();
        });
        read.run();
        read.run();
        labels.put(0, "put");

        assertThat(labels.of(0)).isEqualTo("put");
        assertThat(findings()).isEmpty();
        assertThat(CacheChecks.of(manager.getCache("labels")).summary().checked())
                .isOne();
    }
}

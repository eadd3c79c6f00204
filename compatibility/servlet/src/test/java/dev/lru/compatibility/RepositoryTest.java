package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.cache.CacheManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class RepositoryTest {

    @Autowired
    private Books books;

    @Autowired
    private TransactionTemplate transaction;

    @Test
    void cachesAndEvictsOnTheInterface() {
        books.save(new Book(1, "first"));
        books.titleOf(1);
        books.save(new Book(1, "saved past the cache"));
        assertThat(books.titleOf(1)).isEqualTo("first");

        books.rename(1, "renamed");
        assertThat(books.titleOf(1)).isEqualTo("renamed");
    }

    @Test
    void aRollbackLeavesNoTrace() {
        books.save(new Book(2, "first"));

        transaction.executeWithoutResult(status -> {
            books.rename(2, "rolled back");
            assertThat(books.titleOf(2)).isEqualTo("rolled back");
            status.setRollbackOnly();
        });

        assertThat(books.titleOf(2)).isEqualTo("first");
    }

    @Test
    void aCommitRemovesWhatOthersLoadedAfterTheEvict() {
        books.save(new Book(3, "first"));

        transaction.executeWithoutResult(status -> {
            books.rename(3, "renamed");
            assertThat(CompletableFuture.supplyAsync(() -> books.titleOf(3)).join())
                    .isEqualTo("first");
        });

        assertThat(books.titleOf(3)).isEqualTo("renamed");
    }

    /** Binds the context as open-in-view does. Its age comes from Spring's internals, which each version could change. */
    @Test
    void aLoadIsAsOldAsItsPersistenceContext(@Autowired EntityManagerFactory factory, @Autowired CacheManager caches) {
        books.save(new Book(4, "first"));
        books.rename(5, "before the context opened");
        try (EntityManager context = factory.createEntityManager()) {
            CompletableFuture.runAsync(() -> books.rename(4, "renamed")).join();
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(context));
            try {
                books.titleOf(4);
                books.titleOf(5);
            } finally {
                TransactionSynchronizationManager.unbindResource(factory);
            }
        }

        assertThat(caches.getCache("books").get(4L)).isNull();
        assertThat(caches.getCache("books").get(5L)).isNotNull();
    }
}

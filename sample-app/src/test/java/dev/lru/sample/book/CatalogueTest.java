package dev.lru.sample.book;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.contract.CacheAdapter;
import dev.lru.contract.LruContract;
import dev.lru.core.Lru;
import dev.lru.test.AutoConfigureLru;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** A database slice with the real cache, which {@code @AutoConfigureLru} empties before each test. */
@JdbcTest(properties = "lru.caches.pages.verify=0%")
@AutoConfigureLru
@Import({Catalogue.class, BookRepository.class})
class CatalogueTest {

    @Autowired
    private Catalogue catalogue;

    @Test
    void aPageIsQueriedOnce(@Autowired JdbcClient jdbc) {
        PageQueries queries = new PageQueries(jdbc);

        assertThat(catalogue.page(3)).isSameAs(catalogue.page(3));
        assertThat(queries.count()).isOne();
    }

    @Test
    void aRolledBackTitleIsNotLeftInTheCache() {
        String original = firstTitle();
        catalogue.rename(1, "Never Published");
        assertThat(firstTitle()).isEqualTo("Never Published");

        TestTransaction.end();

        assertThat(firstTitle()).isEqualTo(original);
    }

    @Test
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void theApplicationsOwnCacheKeepsTheContract(@Autowired LruCacheManager caches) {
        Lru<Object, Object> pages = caches.getCache("pages").getNativeCache();
        int configured = pages.capacity();
        try {
            LruContract.of(setup -> {
                        pages.clear();
                        pages.resize(setup.capacity());
                        return CacheAdapter.of(pages::get, pages::put, pages::remove, pages::size, pages::oldestFirst);
                    })
                    .named("pages")
                    .verify();
        } finally {
            pages.resize(configured);
        }
    }

    private String firstTitle() {
        return catalogue.page(0).books().get(0).title();
    }
}

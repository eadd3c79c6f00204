package dev.lru.annotation;

import static dev.lru.annotation.Shops.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.annotation.Prices.Ask;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.List;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction inside another manager's can use both connections, so it shares the outer one's view and fate. */
class TwoManagersTest {

    @AutoClose
    private static final ConfigurableApplicationContext CONTEXT = Shop.start(List.of(Archive.class));

    private final Prices prices = CONTEXT.getBean(Prices.class);
    private final LruCacheManager caches = CONTEXT.getBean(LruCacheManager.class);
    private final Lru<Object, Object> lru = caches.getCache("prices").getNativeCache();

    static class Archive {
        @Bean
        DataSourceTransactionManager archiveManager() {
            JdbcDataSource source = new JdbcDataSource();
            source.setURL("jdbc:h2:mem:archive");
            return new DataSourceTransactionManager(source);
        }
    }

    @BeforeEach
    void empty() {
        lru.clear();
    }

    @Test
    void theInnerOneSeesWhatTheOuterOneHasPutAndEvicted() {
        outer(() -> {
            prices.put(Ask.of(1), () -> "put");
            prices.evict(2);
            caches.evictTag("tag");
            elsewhere(() -> prices.price(2, () -> "old"));
            elsewhere(() -> prices.put(Ask.of(3, "tag"), () -> "old"));
            elsewhere(() -> prices.put(Ask.of(4, "other tag"), () -> "untouched"));

            inner(() -> assertThat(List.of(1, 2, 3, 4))
                    .map(id -> prices.price(id, () -> "loaded"))
                    .containsExactly("put", "loaded", "loaded", "untouched"));
        });
    }

    @Test
    void theInnerOnesEvictsAreRepeatedWhenTheOuterOneEnds() {
        outer(() -> {
            inner(() -> {
                prices.evict(1);
                caches.evictTag("tag");
            });
            elsewhere(() -> prices.price(1, () -> "old"));
            elsewhere(() -> prices.put(Ask.of(2, "tag"), () -> "old"));
            assertThat(lru.oldestFirst()).containsExactly(1, 2);
        });

        assertThat(lru.oldestFirst()).isEmpty();
    }

    @Test
    void theInnerOnesPutKeepsItsKeyOutUntilTheOuterOneCommits() {
        outer(() -> {
            inner(() -> prices.put(Ask.of(1), () -> "new"));
            assertThat(elsewhere(() -> prices.price(1, () -> "old"))).isEqualTo("old");
            assertThat(prices.price(1, () -> "loaded")).isEqualTo("new");
        });

        assertThat(lru.peek(1)).isEqualTo("new");
    }

    private static void outer(Runnable work) {
        commit("transactionManager", work);
    }

    private static void inner(Runnable work) {
        commit("archiveManager", work);
    }

    private static void commit(String manager, Runnable work) {
        new TransactionTemplate(CONTEXT.getBean(manager, PlatformTransactionManager.class))
                .executeWithoutResult(status -> work.run());
    }
}

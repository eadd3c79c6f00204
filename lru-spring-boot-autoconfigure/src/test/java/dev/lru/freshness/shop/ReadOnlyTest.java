package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.internal.Engines;
import dev.lru.freshness.Work;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A read-only transaction has nothing uncommitted, so what it loads is shared at once. */
class ReadOnlyTest {

    private static final int CLIENTS = 8;

    private final Shop shop = Shop.fresh();

    @ParameterizedTest
    @EnumSource
    void concurrentRequestsShareOneLoad(AdviceOrder order) throws Exception {
        Lru<?, ?> names = (Lru<?, ?>) shop.cache(Shop.NAMES).getNativeCache();
        AtomicInteger loads = new AtomicInteger();
        Callable<String> load = () -> {
            loads.incrementAndGet();
            Work.until(() -> loads.get() > 1 || Engines.waiters(names) == CLIENTS - 1);
            return shop.name(1);
        };

        shop.requests(
                CLIENTS,
                client -> () ->
                        assertThat(shop.names(order).findReadOnly(1, load)).isEqualTo("old1"));

        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void aReadOnlyMethodInsideAWritingTransactionSharesNothing(AdviceOrder order) throws Exception {
        shop.request(() -> shop.rollBack(() -> {
            shop.rename(1, "undone");
            shop.names(order).findReadOnly(1, () -> {
                shop.request(() -> assertThat(shop.names(order).findReadOnly(1, () -> shop.name(1)))
                        .isEqualTo("old1"));
                return shop.name(1);
            });
        }));

        assertThat(shop.cached(Shop.NAMES, 1)).isEqualTo("old1");
    }

    @Test
    void aSnapshotFromBeforeAnEvictIsNotStored() throws Exception {
        TransactionTemplate snapshot = shop.template("other");
        snapshot.setReadOnly(true);
        snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);

        shop.request(() -> Shop.run(snapshot, true, () -> {
            shop.otherRows.name(2);
            shop.request(() -> shop.names.evict(1, () -> shop.rows.rename(1, "new")));
            assertThat(shop.names.findSync(1, () -> shop.otherRows.name(1))).isEqualTo("old1");
        }));

        assertThat(shop.cached(Shop.NAMES, 1)).isNull();
    }
}

package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A request's persistence context returns an entity as it first read it, so a load is as old as that context. */
class OpenInViewTest {

    interface Read {
        String of(Shop shop, Callable<String> row) throws Exception;
    }

    private final Shop shop = Shop.fresh();

    static Stream<Named<Read>> reads() {
        return Stream.of(
                named("plain", (shop, row) -> shop.names.find(1, row)),
                named("sync", (shop, row) -> shop.names.findSync(1, row)),
                named("decorated", (shop, row) -> shop.names.findDecorated(1, row)),
                named("behind Spring's deferring decorator", (shop, row) -> shop.names.findDeferring(1, row)),
                named(
                        "in a transaction",
                        (shop, row) -> shop.names(AdviceOrder.CACHE_INSIDE).find(1, row)),
                named(
                        "around a transaction",
                        (shop, row) -> shop.names(AdviceOrder.CACHE_OUTSIDE).find(1, row)),
                named(
                        "read-only",
                        (shop, row) -> shop.names(AdviceOrder.CACHE_INSIDE).findReadOnly(1, row)),
                named("with a loader", (shop, row) -> shop.cache(Shop.NAMES).get(1, row)),
                named("by hand", (shop, row) -> {
                    assertThat(shop.cache(Shop.NAMES).get(1)).isNull();
                    shop.cache(Shop.NAMES).put(1, row.call());
                    return row.call();
                }));
    }

    private void update(int id) throws Exception {
        shop.names.evict(id, () -> {
            shop.repository.rename(id, "new");
            return null;
        });
    }

    @ParameterizedTest
    @MethodSource("reads")
    void anEntityFromBeforeAnotherRequestsEvictIsNotStored(Read read) throws Exception {
        shop.request(() -> {
            shop.name(1);
            shop.request(() -> update(1));
            assertThat(read.of(shop, () -> shop.name(1))).isEqualTo("old1");
        });

        assertThat(shop.cached(Shop.NAMES, 1)).isNull();
        shop.request(() -> read.of(shop, () -> shop.name(1)));
        assertThat(shop.cached(Shop.NAMES, 1)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("reads")
    void anEntityFromBeforeTheRequestsOwnModifyingQueryIsNotStored(Read read) throws Exception {
        shop.request(() -> {
            shop.name(1);
            update(1);
            assertThat(read.of(shop, () -> shop.name(1))).isEqualTo("old1");
        });

        assertThat(shop.cached(Shop.NAMES, 1)).isNull();
    }

    @ParameterizedTest
    @MethodSource("reads")
    void anEvictOfAnotherKeyVoidsNothing(Read read) throws Exception {
        shop.request(() -> {
            shop.name(1);
            shop.request(() -> update(2));
            read.of(shop, () -> shop.name(1));
        });

        assertThat(shop.cached(Shop.NAMES, 1)).isEqualTo("old1");
    }

    @Test
    void whatOneTransactionReadsAfterItsOwnModifyingQueryIsNotStored() throws Exception {
        shop.request(() -> shop.commit(() -> {
            shop.name(1);
            update(1);
            assertThat(shop.find(1)).isEqualTo("old1");
        }));

        assertThat(shop.cached(Shop.NAMES, 1)).isNull();
    }

    @Test
    void anOldEntityIsNotPutEither() throws Exception {
        shop.request(() -> {
            shop.name(1);
            shop.request(() -> update(1));
            shop.names.put(1, () -> shop.name(1));
        });

        assertThat(shop.cached(Shop.NAMES, 1)).isNull();
    }

    @Test
    void aLaterRequestDoesNotWaitForTheLoadOfAnOldEntity() throws Exception {
        shop.request(() -> {
            shop.name(1);
            shop.request(() -> update(1));
            shop.names.findSync(1, () -> {
                shop.request(() ->
                        assertThat(shop.names.findSync(1, () -> shop.name(1))).isEqualTo("new"));
                return shop.name(1);
            });
        });

        assertThat(shop.cached(Shop.NAMES, 1)).isEqualTo("new");
    }
}

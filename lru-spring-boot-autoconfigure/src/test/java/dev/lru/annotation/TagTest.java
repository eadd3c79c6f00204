package dev.lru.annotation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.Prices.Ask;
import dev.lru.annotation.Prices.Token;
import dev.lru.annotation.Shop.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;

class TagTest extends Shops {

    private static final Runnable NOTHING = () -> {};
    private static final Runnable FAIL = () -> {
        throw new IllegalStateException("failed");
    };

    static Stream<Arguments> kindsAndForms() {
        return pairs(Kind.values(), Form.values());
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void aTagFromAnArgumentOrTheResultEvictsOnlyTheEntriesThatHaveIt(Kind kind, Form form) {
        Shop shop = shop(kind);
        form.get(shop, Ask.of(1, "a"), "one");
        form.get(shop, Ask.of(2, "a", "b"), "two");
        form.get(shop, Ask.of(3, "b"), "three");
        form.get(shop, Ask.of(4), "four");

        shop.prices.evictTags("a", NOTHING);
        assertThat(shop.keys("prices")).containsExactly(3, 4);

        shop.manager.evictTag("is:four");
        assertThat(shop.keys("prices")).containsExactly(3);
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void aTagKnownOnlyFromTheResultBeatsItsRunningLoadAndNoOther(Kind kind, Form form) {
        Shop shop = shop(kind);
        Pause one = new Pause();
        Pause two = new Pause();
        CompletableFuture<String> beaten = form.stall(shop, Ask.of(1), one, Mono.just("old"));
        CompletableFuture<String> spared = form.stall(shop, Ask.of(2), two, Mono.just("other"));

        shop.manager.evictTag("is:old");
        one.release();
        two.release();

        assertThat(List.of(result(beaten), result(spared))).containsExactly("old", "other");
        assertThat(shop.keys("prices")).containsExactly(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC_FUTURE", "SYNC_MONO", "SYNC_FLUX"})
    void aCallerThatCannotLoadLaterDoesNotJoinALoadAfterATagsEvict(Form form) {
        Shop shop = shop();
        Pause pause = new Pause();
        CompletableFuture<String> beaten = form.stall(shop, Ask.of(1), pause, Mono.just("old"));
        shop.manager.evictTag("is:old");

        assertThat(form.get(shop, Ask.of(1), "new")).isEqualTo("new");

        pause.release();
        assertThat(result(beaten)).isEqualTo("old");
    }

    @ParameterizedTest
    @MethodSource("kindsAndForms")
    void aDerivedValueInheritsTagsInEveryCache(Kind kind, Form form) {
        Shop shop = shop(kind);
        shop.prices.page("miss", () -> shop.prices.label(1, () -> form.get(shop, Ask.of(1, "a"), "old")));
        shop.prices.page("hit", () -> form.get(shop, Ask.of(1), "unused"));
        shop.prices.page("other", () -> form.get(shop, Ask.of(2, "b"), "other"));

        shop.manager.evictTag("a");

        assertThat(shop.keys("labels")).isEmpty();
        assertThat(shop.keys("pages")).containsExactly("other");
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "FUTURE", "MONO", "FLUX"})
    void itAlsoInheritsThoseOfAResultThatWasNotStored(Form form) {
        Shop shop = shop();
        shop.prices.label(1, () -> form.get(shop, Ask.of(1, "a"), "vetoed"));
        shop.manager.evictTag("b");
        assertThat(shop.keys("prices")).isEmpty();
        assertThat(shop.keys("labels")).containsExactly(1);

        shop.manager.evictTag("a");

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void itAlsoInheritsThoseOfAValueThatItsLoadHasPut() {
        Shop shop = shop();
        shop.prices.label(1, () -> shop.prices.put(Ask.of(1, "a"), () -> "old"));
        assertThat(shop.keys("labels")).containsExactly(1);

        shop.manager.evictTag("a");

        assertThat(shop.keys("labels")).isEmpty();
    }

    @Test
    void aPutReplacesItsKeysTags() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1, "former"), "old");
        shop.prices.put(Ask.of(1, "present"), () -> "new");

        shop.manager.evictTag("former");
        assertThat(shop.keys("prices")).containsExactly(1);
        shop.manager.evictTag("present");
        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void aPutWhoseTagIsEvictedWhileItRunsLeavesItsKeyAbsent() {
        Shop shop = shop();
        shop.prices.price(1, () -> "older");

        shop.prices.put(
                Ask.of(1, "a"),
                () -> elsewhere(() -> {
                    shop.manager.evictTag("a");
                    return "old";
                }));

        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void anExpressionGivesTextNumbersCollectionsArraysOrOptionals() {
        Shop shop = shop();
        for (int id = 1; id <= 6; id++) {
            Form.PLAIN.get(shop, Ask.of(id, id), "value");
        }

        shop.prices.evictTags(List.of("1", 2L, Set.of(3), new int[] {4}, Optional.of(5), Optional.empty()), NOTHING);
        shop.prices.evictTags(null, NOTHING);

        assertThat(shop.keys("prices")).containsExactly(6);
    }

    @Test
    void anObjectThatHasNoTextOfItsOwnIsRefusedAndItsPutEvicts() {
        Shop shop = shop();
        shop.prices.price(1, () -> "old");

        assertThatIllegalStateException()
                .isThrownBy(() -> shop.prices.put(Ask.of(1, new Object()), () -> "new"))
                .withMessageContainingAll("#p0.tags", "java.lang.Object", "toString()");

        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void aNullWhoseTagsNeedAResultGoesWithAnyTag() {
        Shop shop = shop();
        shop.prices.tagged("bob's", new Token("bob", null));
        shop.prices.tagged("ann's", null);
        assertThat(shop.keys("tokens")).containsExactly("bob's", "ann's");

        shop.manager.evictTag("owner:ann");

        assertThat(shop.keys("tokens")).containsExactly("bob's");
    }

    @Test
    void tagsAreEvictedAfterTheMethodAndNotIfItFails() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1, "a"), "old");

        assertThatThrownBy(() -> shop.prices.evictTags("a", FAIL)).hasMessage("failed");
        shop.prices.evictTags("a", () -> assertThat(shop.keys("prices")).containsExactly(1));

        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void earlyTagsAreEvictedBeforeTheMethodAndAgainAfterIt() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1, "a"), "old");

        assertThatThrownBy(() -> shop.prices.evictTagsEarly("a", () -> {
                    assertThat(elsewhere(() -> Form.PLAIN.get(shop, Ask.of(1, "a"), "meanwhile")))
                            .isEqualTo("meanwhile");
                    FAIL.run();
                }))
                .hasMessage("failed");

        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void aConditionHoldsForTheTagsAndNotForAnEvictBesideThem() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1, "a"), "old");
        shop.prices.page("a", () -> "old");

        shop.prices.evictTagsIf("a", false);
        assertThat(shop.keys("pages")).isEmpty();
        assertThat(shop.keys("prices")).containsExactly(1);

        shop.prices.evictTagsIf("a", true);
        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void aFutureOrAPublisherEvictsWhenItCompletes() {
        Shop shop = shop();
        Form.PLAIN.get(shop, Ask.of(1, "owner:ann"), "old");
        Form.PLAIN.get(shop, Ask.of(2, "b"), "old");
        CompletableFuture<Token> revoked = new CompletableFuture<>();

        CompletableFuture<Token> future = shop.prices.revoke(revoked);
        Mono<Void> publisher = shop.prices.evictTagsLater("b", Mono.empty());
        assertThat(shop.keys("prices")).containsExactly(1, 2);

        revoked.complete(new Token("ann", null));
        result(future);
        assertThat(shop.keys("prices")).containsExactly(2);
        publisher.block();
        assertThat(shop.keys("prices")).isEmpty();
    }

    @Test
    void anEvictLooksOnlyAtTheEntriesThatHaveTheTag() {
        Shop shop = shop();
        AtomicInteger looks = new AtomicInteger();
        record Watched(int id, AtomicInteger looks) {
            @Override
            public int hashCode() {
                looks.incrementAndGet();
                return id;
            }

            @Override
            public boolean equals(Object other) {
                looks.incrementAndGet();
                return other instanceof Watched watched && watched.id == id;
            }
        }
        for (int id = 0; id < 2_000; id++) {
            Form.PLAIN.get(shop, Ask.of(new Watched(id, looks), "tenant:" + id % 4), "value");
        }
        looks.set(0);

        shop.manager.evictTag("tenant:1");

        assertThat(looks).hasValue(0);
        assertThat(shop.keys("prices")).hasSize(1_500).noneMatch(key -> ((Watched) key).id() % 4 == 1);
    }

    @Test
    void withCachingOffTheAnnotationsDoNothing() {
        try (ConfigurableApplicationContext context = Shop.start(List.of(Off.class), "spring.cache.type=none")) {
            Prices prices = context.getBean(Prices.class);
            Books books = context.getBean(Books.class);
            Table table = new Table("row");

            assertThat(prices.plain(Ask.of(1, "a"), () -> Mono.just("first"))).isEqualTo("first");
            assertThat(prices.plain(Ask.of(1, "a"), () -> Mono.just("second"))).isEqualTo("second");
            assertThat(prices.evictTagsIf("a", true)).isTrue();
            assertThatThrownBy(() -> prices.evictTags("a", FAIL)).hasMessage("failed");
            for (BulkForm form : BulkForm.values()) {
                assertThat(form.get(books, table, 1L, 2L)).hasSize(2);
            }
            assertThat(table.queries).hasSameSizeAs(BulkForm.values()).containsOnly(List.of(1L, 2L));
        }
    }

    @ImportAutoConfiguration(CacheAutoConfiguration.class)
    static class Off {}
}

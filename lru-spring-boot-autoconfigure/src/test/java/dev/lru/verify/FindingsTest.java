package dev.lru.verify;

import static dev.lru.verify.CheckOutcome.DISCARDED;
import static dev.lru.verify.CheckOutcome.OUTDATED;
import static dev.lru.verify.CheckOutcome.RIGHT;
import static dev.lru.verify.CheckOutcome.WRONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.diagnostics.CacheDiagnostics;
import dev.lru.diagnostics.Diagnostics;
import dev.lru.diagnostics.Removal;
import dev.lru.freshness.Work;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;

/** Which hits are checked, what counts as wrong, and how that is explained. */
@ExtendWith(OutputCaptureExtension.class)
class FindingsTest extends CheckedApplication {

    private static final String AGING = "lru.defaults.expire-after-write=1h";

    static final class Line {
        String price = "secret";
    }

    static final class Order {
        final List<Line> lines = new ArrayList<>(List.of(new Line(), new Line()));
    }

    private final Function<String, Object> translate = language -> source + language;

    @Test
    void aChangedObjectIsNamedByItsFieldEvenInACacheWithALifetime() throws Exception {
        start(AGING);
        ((Order) catalogue.find(1, Order::new)).lines.get(1).price = "other secret";

        assertThat(((Order) catalogue.find(1, Order::new)).lines.get(1).price).isEqualTo("secret");

        assertThat(summary().findings())
                .singleElement()
                .asString()
                .contains("'items'", "Catalogue.find(int, Callable)", "changed after it was stored at 'lines[1].price'")
                .doesNotContain("secret");
    }

    @Test
    void aChangeDeepInALargeValueIsNamedByTheSecondFindingAtTheLatest() throws Exception {
        start("lru.defaults.verify=1%");
        Callable<Object> lines = () -> Stream.generate(Line::new).limit(500).toList();
        for (int id = 1; id <= 2; id++) {
            Object loaded = catalogue.find(id, lines);
            ((Line) ((List<?>) loaded).get(499)).price = "other";
            while (catalogue.find(id, lines) == loaded) {
                assertThat(summary().count(RIGHT)).isZero();
            }
            clock.advance(Duration.ofSeconds(1));

            assertThat(summary().findings()).isNotEmpty().allMatch(text -> text.contains("cached object"));
        }

        assertThat(summary().findings()).anyMatch(text -> text.contains("after it was stored at '[499].price'"));
    }

    @Test
    void aCopyIsRightWhateverEarlierCallersDidAndWrongOnceItsSourceChanges() throws Exception {
        start("lru.defaults.copy=true");
        Callable<Object> page =
                () -> new PageImpl<>(List.of(new Order(), Map.of("name", source)), PageRequest.of(0, 2), 9);
        for (int i = 0; i < 3; i++) {
            ((Order) ((Page<?>) catalogue.find(1, page)).getContent().get(0)).lines.clear();
        }
        source = "new";
        catalogue.find(1, page);

        assertThat(summary().counts()).containsOnly(entry(RIGHT, 2L), entry(WRONG, 1L));
        assertThat(summary().findings()).singleElement().asString().contains("differs at 'content[1][*].value'");
    }

    @Test
    void anArgumentThatTheKeyLeavesOutIsNamed() {
        start(AGING);
        catalogue.translated(1, "Welsh", translate);

        assertThat(catalogue.translated(1, "Irish", translate)).isEqualTo("oldIrish");

        assertThat(summary().findings())
                .singleElement()
                .asString()
                .contains("the key leaves out 'language'.")
                .doesNotContain("Welsh", "Irish");
    }

    @Test
    void anArgumentThatHasProvedHarmlessDoesNotTurnAgeIntoAFinding() {
        start(AGING);
        Function<String, Object> ignoringIt = language -> source;
        catalogue.translated(1, "a", ignoringIt);
        catalogue.translated(1, "b", ignoringIt);
        source = "new";

        assertThat(catalogue.translated(1, "c", ignoringIt)).isEqualTo("old");
        assertThat(summary().counts()).containsOnly(entry(RIGHT, 1L), entry(OUTDATED, 1L));
    }

    @Test
    void twoMethodsThatShareAKeyAreNamed() throws Exception {
        start();
        catalogue.findSync(1, () -> "one thing");
        catalogue.find(1, () -> "another");

        assertThat(summary().findings()).singleElement().asString().contains("loaded by", "findSync");
    }

    @Test
    void eachMethodAndCauseIsLoggedOnce(CapturedOutput output) throws Exception {
        start();
        for (int i = 0; i < 3; i++) {
            catalogue.find(1, read);
            source = i;
            catalogue.find(1, read);
        }

        assertThat(summary().count(WRONG)).isEqualTo(3);
        assertThat(output.getAll()).containsOnlyOnce("the source changed with no evict");
    }

    @Test
    void theHistorySaysThatAnEntryLeftForBeingWrong() throws Exception {
        context.registerBean(Diagnostics.class, () -> new Diagnostics(true));
        start();
        CacheDiagnostics history = context.getBean(Diagnostics.class)
                .watch(manager().getCache("items").getNativeCache());
        catalogue.find(1, read);
        source = "new";
        catalogue.find(1, read);

        assertThat(history.lastRemoval("1").map(Removal::cause)).contains(RemovalReason.WRONG);
    }

    @Test
    void aValueThatIsMerelyOldIsCountedApartWithItsAge() throws Exception {
        start(AGING);
        catalogue.find(1, read);
        clock.advance(Duration.ofMinutes(7));
        source = "new";

        assertThat(catalogue.find(1, read)).isEqualTo("old");

        assertThat(cached(1)).isEqualTo("old");
        assertThat(summary().counts()).containsOnly(entry(OUTDATED, 1L));
        assertThat(summary().oldestOutdated()).isEqualTo(Duration.ofMinutes(7));
    }

    @Test
    void putsOfEveryKindAreLeftAloneEvenOfTheLoadedObject() throws Exception {
        start();
        for (int id = 1; id <= 3; id++) {
            catalogue.find(id, read);
        }
        manager().getCache("items").put(1, "old");
        manager().getCache("items").getNativeCache().put(2, "old");
        transaction().executeWithoutResult(status -> catalogue.put(3, "old"));
        source = "new";

        for (int id = 1; id <= 3; id++) {
            assertThat(catalogue.find(id, read)).isEqualTo("old");
        }
        assertThat(runs).hasValue(3);
    }

    @Test
    void aLoadThatLostToAPutDoesNotHaveThatPutChecked() throws Exception {
        start();
        catalogue.find(
                1,
                () -> Work.elsewhere(() -> {
                    manager().getCache("items").put(1, "put");
                    return "loaded";
                }));

        assertThat(catalogue.find(1, read)).isEqualTo("put");
    }

    @Test
    void aValueThatATransactionLoadedKeepsItsExplanation() throws Exception {
        start();
        Order order = (Order) transaction().execute(status -> Work.unchecked(() -> catalogue.find(1, Order::new)));
        order.lines.clear();
        catalogue.find(1, Order::new);

        assertThat(summary().findings()).singleElement().asString().contains("after it was stored at 'lines'");
    }

    @Test
    void aMethodThatAlsoWritesNeverRunsForACheck() throws Exception {
        start();
        catalogue.findAndEvict(1, read);
        catalogue.findAndEvict(1, read);

        assertThat(runs).hasValue(1);
    }

    @Test
    void aWrongValueInsideADerivedOneIsFoundOnceAndTakesThatAlong() throws Exception {
        start();
        Callable<Object> page = () -> "page of " + catalogue.find(1, read);
        catalogue.page(1, page);
        source = "new";

        assertThat(catalogue.page(1, page)).isEqualTo("page of new");

        assertThat(summary().count(WRONG)).isOne();
        assertThat(summary("pages").counts()).containsOnly(entry(DISCARDED, 1L));
        assertThat(catalogue.page(1, page)).isEqualTo("page of new");
    }

    @Test
    void aRecursiveMethodDoesNotTakeExponentialTime() throws Exception {
        start();

        assertThat(fibonacci(60)).isEqualTo(1_548_008_755_920L);
        assertThat(runs).hasValueLessThan(10_000);
    }

    private long fibonacci(int n) throws Exception {
        return (Long) catalogue.find(n, () -> {
            runs.incrementAndGet();
            return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
        });
    }

    @Test
    void eachCacheHasItsOwnShareChecked() throws Exception {
        start("lru.defaults.verify=0%", "lru.caches.items.verify=10%");
        for (int i = 0; i < 10_000; i++) {
            catalogue.find(1, read);
            catalogue.findDecorated(1, read);
            catalogue.page(1, read);
        }

        // Seven standard deviations either way.
        assertThat(summary().checked()).isBetween(1_700L, 2_300L).isEqualTo(runs.get() - 2);
        assertThat(CacheChecks.of(manager().getCache("pages"))).isNull();
    }

    @Test
    void aMethodThatVariesIsCheckedLessOften() throws Exception {
        start();
        for (int i = 0; i < 5_000; i++) {
            catalogue.find(1, runs::incrementAndGet);
        }

        assertThat(summary().checked()).isBetween(3L, 50L);
    }

    @Test
    void theKeysOfEntriesThatLeftAreReleased() throws Exception {
        start("lru.defaults.capacity=10");
        Object key = new Object();
        WeakReference<Object> reference = new WeakReference<>(key);
        manager().getCache("items").get(key, () -> "value");
        key = null;
        for (int id = 0; id < 100; id++) {
            catalogue.find(id, read);
        }

        Work.until(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }
}

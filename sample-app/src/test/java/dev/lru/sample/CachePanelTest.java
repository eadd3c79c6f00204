package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.JSHandle;
import com.microsoft.playwright.Page;
import dev.lru.core.LruStats;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;

/** Leaves pictures of the page in {@code target/screenshots}. */
class CachePanelTest extends SampleInBrowser {

    private static final String BEFORE_A_SCAN = "Which cache keeps the green ones?";

    @BeforeEach
    void openThePanel() {
        openHome();
    }

    @Test
    void theAdvisedCapacityKeepsItsPromiseAndOnlyKeepRecentSurvivesAScan() {
        button("Simulate readers").click();
        LruStats before = awaitLookups(1_000);
        button("Take capacity").click();
        assertThat(page.locator("#promise")).containsText("promised");
        double promised = Integer.parseInt(page.locator("#promise").innerText().replaceAll("\\D", "")) / 100.0;

        JSHandle offers = recordTheAdviceButton();
        LruStats refilled = awaitLookups(200);
        LruStats end = awaitLookups(700);

        double reached = (double) (end.hits() - refilled.hits()) / (lookups(end) - lookups(refilled));
        assertThat(promised).isGreaterThan(before.hitRate() + 0.3);
        // The readers choose their pages at random, hence the margins.
        assertThat(reached).isCloseTo(promised, within(0.08));
        assertThat(page.locator("#recent-rate")).hasText(Pattern.compile("(8\\d|9\\d|100)% lately"));
        assertThat((List<?>) offers.jsonValue()).as("changes of advice").hasSizeLessThanOrEqualTo(1);

        button("Run a batch scan").click();
        assertThat(page.locator("#scan-story")).containsText("The scan read 500 pages");
        int kept = popularPages(twin.oldestFirst());
        assertThat(kept).isGreaterThanOrEqualTo(18);
        assertThat(popularPages(pages.oldestFirst())).isZero();
        assertThat(twin.capacity()).isEqualTo(pages.capacity());
        assertThat(page.locator("#scan-story"))
                .containsText(Pattern.compile(
                        "from 2\\d to 0 in exact LRU, and from 2\\d to " + kept + " with keep-recent\\."));
        assertThat(page.locator("#scan-story")).containsText("holds the newest 10% in exact order");
        assertThat(page.locator("#scan-story")).containsText("the scan pushed out its own pages");
        assertThat(page.locator("#order .popular")).hasCount(0);
        assertThat(page.locator("#twin-order .popular")).hasCount(kept);
        assertThat(page.locator("#curve li")).hasCount(5);

        screenshot("wide");
        page.setViewportSize(320, 640);
        page.waitForFunction("() => document.documentElement.scrollWidth <= window.innerWidth");
        screenshot("narrow");

        assertThat(page.locator("#promise")).containsText("promised");
        resizeFromElsewhere(5);
        assertThat(page.locator("#entries")).hasText("5 of 5");
        assertThat(page.locator("#promise")).isEmpty();
        assertThat(page.locator("#scan-story")).containsText(BEFORE_A_SCAN);
        assertThat(page.locator("#twin-summary")).hasText("Same lookups, but capacity " + twin.capacity());
    }

    /** Otherwise the scan would prove nothing about what keep-recent learns. */
    @Test
    void withoutReadersNeitherCacheKeepsThePopularPages(@Value("${lru.caches.twin.keep-recent}") String setting) {
        submit("Capacity", "32");
        assertThat(page.locator("#entries")).hasText("2 of 32");

        button("Run a batch scan").click();

        assertThat(page.locator("#scan-story"))
                .containsText("from 0 to 0 in exact LRU, and from 0 to 0 with keep-recent.");
        assertThat(page.locator("#scan-story")).containsText("needs readers to learn from");
        assertThat(page.locator("#scan-story")).containsText("its 498 misses");
        assertThat(lookups(twin.stats())).isEqualTo(lookups(pages.stats())).isEqualTo(502);
        assertThat(page.locator("#twin-heading")).containsText("keep-recent=" + setting);

        button("Clear").click();
        assertThat(page.locator("#scan-story")).containsText(BEFORE_A_SCAN);
    }

    @Test
    void aLongListOfKeysFoldsAllButThePagesOfInterest() {
        submit("Capacity", "512");
        button("Run a batch scan").click();

        assertThat(page.locator("#entries")).hasText("500 of 512");
        assertThat(page.locator("#order .fold")).hasText(new String[] {"+199", "+275"});
        assertThat(page.locator("#order .popular")).hasCount(24);
        assertThat(page.locator("#fold-legend")).isVisible();
        assertThat(spilling(".order")).isEmpty();
    }

    @Test
    void aPhoneHasRoomForLargeCountsAndForFingers() {
        page.setViewportSize(320, 640);
        submit("Capacity", "2000000000");
        assertThat(page.locator("#entries")).hasText("2 of 2,000,000,000");

        assertThat(spilling("html, .counts")).isEmpty();
        assertThat(page.locator("button:visible, input:visible").all())
                .isNotEmpty()
                .allSatisfy(control -> assertThat(control.boundingBox().height).isGreaterThanOrEqualTo(44));
    }

    @Test
    void aLookedUpKeyFollowsTheCacheThroughAClear() {
        submit("Key", "1");
        assertThat(page.locator("#key-story")).containsText("“1” is cached. It is number 2 from the oldest");

        button("Clear").click();

        assertThat(page.locator("#entries")).hasText("0 of 8");
        assertThat(twinOrder()).hasCount(0);
        assertThat(page.locator("#key-story"))
                .containsText("“1” is not cached: it was removed when the cache was cleared.");
    }

    @Test
    void markupInAKeyStaysText() {
        submit("Capacity", "1");
        assertThat(page.locator("#entries")).hasText("1 of 1");

        pages.put(MARKUP, "a secret value");
        submit("Key", MARKUP);

        assertThat(order()).hasText(new String[] {MARKUP});
        assertThat(page.locator("#victim")).hasText("Next victim: " + MARKUP);
        assertThat(page.locator("#key-story")).containsText("“" + MARKUP + "” is cached");
        assertThat(page.content()).doesNotContain("a secret value");
    }

    /** Starts once the advice that was taken has gone. */
    private JSHandle recordTheAdviceButton() {
        assertThat(button("Take the advice")).isDisabled();
        return page.locator("#take-advice").evaluateHandle("""
                button => {
                  const texts = [];
                  new MutationObserver(() => texts.push(button.textContent)).observe(button, { childList: true });
                  return texts;
                }""");
    }

    /** The elements whose content is wider than they are, or is cut off below. */
    private List<?> spilling(String selector) {
        return (List<?>) page.locator(selector).evaluateAll("""
                all => all.filter(box => box.scrollWidth > box.clientWidth
                                      || (box.tagName !== 'HTML' && box.scrollHeight > box.clientHeight))
                          .map(box => box.className || box.tagName)""");
    }

    private void resizeFromElsewhere(int capacity) {
        http.post()
                .uri("/actuator/lru/pages")
                .body(Map.of("capacity", capacity))
                .exchange()
                .expectStatus()
                .isOk();
    }

    private static int popularPages(List<Object> keys) {
        return (int) keys.stream()
                .map(Integer.class::cast)
                .filter(key -> key >= 200 && key < 224)
                .count();
    }

    private LruStats awaitLookups(int more) {
        long goal = lookups(pages.stats()) + more;
        page.waitForCondition(() -> lookups(pages.stats()) >= goal);
        return pages.stats();
    }

    private static long lookups(LruStats stats) {
        return stats.hits() + stats.misses();
    }

    private void screenshot(String name) {
        page.screenshot(
                new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of("target/screenshots", name + ".png")));
    }
}

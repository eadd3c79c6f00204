package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.lru.core.LruStats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Drives the home page in the installed Chromium, and leaves pictures of it in {@code target/screenshots}. */
class HomePageTest extends RunningSample {

    private static final int PATIENCE_MILLIS = 120_000;
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>";

    private static Playwright playwright;
    private static Browser browser;

    private final List<String> complaints = new ArrayList<>();
    private Page page;

    /** Not in {@code @BeforeAll}, where a missing Chromium would drop the tests instead of reporting them skipped. */
    private static Browser browser() {
        Path chromium = Programs.require("chromium", "chromium-browser", "google-chrome");
        if (playwright == null) {
            playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        }
        if (browser == null) {
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(chromium)
                            .setArgs(List.of("--disable-gpu", "--disable-quic")));
        }
        return browser;
    }

    @BeforeEach
    void openTheHomePage() {
        String home = "http://127.0.0.1:" + port + "/";
        page = browser().newPage(new Browser.NewPageOptions().setViewportSize(1280, 720));
        page.setDefaultTimeout(PATIENCE_MILLIS);
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                complaints.add(message.text());
            }
        });
        page.navigate(home);
        awaitPage(0);
    }

    /** The content security policy turns any use of the network into a console error, so this catches that too. */
    @AfterEach
    void theBrowserHadNoComplaint() {
        if (page != null) {
            page.close();
        }
        assertThat(complaints).isEmpty();
    }

    @AfterAll
    static void closeTheBrowser() {
        if (playwright != null) {
            playwright.close();
        }
    }

    @Test
    void goingBackByKeyboardHitsUntilAPageMissesForCapacity() {
        assertThat(page.locator("#last-miss")).containsText("page 0 was");
        button("Next").focus();
        for (int number = 1; number <= 8; number++) {
            pressEnterToReach(number);
        }
        assertThat(order()).hasText(new String[] {"2", "3", "4", "5", "6", "7", "8", "9"});
        assertThat(page.locator("#victim")).hasText("Next victim: 2");

        page.keyboard().press("Shift+Tab");
        for (int number = 7; number >= 2; number--) {
            pressEnterToReach(number);
            assertThat(page.locator("#outcome")).containsText("Hit");
        }
        pressEnterToReach(1);

        assertThat(page.locator("#outcome")).containsText("Miss");
        assertThat(page.locator("#last-miss")).containsText("page 1 was evicted for capacity");
        pressEnterToReach(0);
        assertThat(button("Back")).isDisabled();
        assertThat(button("Back")).isFocused();
    }

    @Test
    void theAdvisedCapacityReachesThePromisedHitRate() {
        button("Simulate readers").click();
        LruStats before = awaitLookups(1_000);
        button("Take capacity").click();
        assertThat(page.locator("#promise")).containsText("promised");
        double promised = Integer.parseInt(page.locator("#promise").innerText().replaceAll("\\D", "")) / 100.0;

        LruStats refilled = awaitLookups(200);
        LruStats end = awaitLookups(700);
        button("Stop the readers").click();

        double reached = (double) (end.hits() - refilled.hits()) / (lookups(end) - lookups(refilled));
        assertThat(promised).isGreaterThan(before.hitRate() + 0.3);
        // The readers choose their pages at random, hence the margin.
        assertThat(reached).isCloseTo(promised, within(0.08));
        assertThat(page.locator("#recent-rate")).hasText(Pattern.compile("(8\\d|9\\d|100)% lately"));
        assertThat(page.locator("#curve li")).hasCount(5);

        screenshot("wide");
        page.setViewportSize(320, 640);
        page.waitForFunction("() => document.documentElement.scrollWidth <= window.innerWidth");
        screenshot("narrow");
    }

    @Test
    void markupInAKeyStaysText() {
        field("Capacity").fill("1");
        page.keyboard().press("Enter");
        assertThat(page.locator("#entries")).hasText("1 of 1");

        pages.put(MARKUP, "a secret value");
        field("Key").fill(MARKUP);
        page.keyboard().press("Enter");

        assertThat(order()).hasText(new String[] {MARKUP});
        assertThat(page.locator("#victim")).hasText("Next victim: " + MARKUP);
        assertThat(page.locator("#key-story")).containsText("“" + MARKUP + "” is cached");
        assertThat(page.content()).doesNotContain("a secret value");
    }

    @Test
    void renamingABookByKeyboardEvictsItsPage() {
        Locator book = page.locator("#book-3");
        String title = book.locator("strong").innerText();

        rename(book, MARKUP);

        assertThat(page.locator("#last-miss")).containsText("page 0 was evicted explicitly");
        rename(book, title);
    }

    private void rename(Locator book, String title) {
        book.press("Enter");
        page.keyboard().insertText(title);
        page.keyboard().press("Enter");
        assertThat(book.locator("strong")).hasText(title);
        assertThat(book).isFocused();
    }

    private void pressEnterToReach(int number) {
        page.keyboard().press("Enter");
        awaitPage(number);
    }

    private void awaitPage(int number) {
        assertThat(page.locator("#page-number")).hasText("Page " + number);
        awaitPrefetches();
    }

    private LruStats awaitLookups(int more) {
        long goal = lookups(pages.stats()) + more;
        page.waitForCondition(() -> lookups(pages.stats()) >= goal);
        return pages.stats();
    }

    private static long lookups(LruStats stats) {
        return stats.hits() + stats.misses();
    }

    private Locator order() {
        return page.locator("#order li");
    }

    private Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    private Locator button(String name) {
        return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name));
    }

    private void screenshot(String name) {
        page.screenshot(
                new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of("target/screenshots", name + ".png")));
    }
}

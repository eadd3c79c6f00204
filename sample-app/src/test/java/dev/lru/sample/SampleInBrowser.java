package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The running sample and a browser tab. A test fails if the tab's console shows an error. */
abstract class SampleInBrowser extends RunningSample {

    protected static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>";

    private static final int PATIENCE_MILLIS = 120_000;

    @RegisterExtension
    static final Chromium chromium = new Chromium();

    protected Page page;

    private final List<String> complaints = new ArrayList<>();
    private boolean requestsMayFail;

    @BeforeEach
    void openATab() {
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        page = chromium.browser().newPage(new Browser.NewPageOptions().setViewportSize(1280, 720));
        page.setDefaultTimeout(PATIENCE_MILLIS);
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            boolean expected = requestsMayFail && message.text().startsWith("Failed to load resource");
            if (message.type().equals("error") && !expected) {
                complaints.add(message.text());
            }
        });
    }

    /** The content security policy turns any use of the network into a console error, so this catches that too. */
    @AfterEach
    void theBrowserHadNoComplaint() {
        if (page != null) {
            page.close();
        }
        assertThat(complaints).isEmpty();
    }

    protected void expectFailedRequests() {
        requestsMayFail = true;
    }

    protected void openHome() {
        page.navigate(home(port));
        awaitPage(0);
    }

    protected static String home(int port) {
        return "http://127.0.0.1:" + port + "/";
    }

    protected void awaitPage(int number) {
        assertThat(page.locator("#page-number")).hasText("Page " + number);
        awaitPrefetches();
    }

    /** Runs the action, and returns the next request to that address, which waits until the test resumes it. */
    protected Route holdRequest(String address, Runnable action) {
        List<Route> held = new ArrayList<>();
        page.route(url -> url.endsWith(address), route -> {
            if (held.isEmpty()) {
                held.add(route);
            } else {
                route.resume();
            }
        });
        action.run();
        page.waitForCondition(() -> !held.isEmpty());
        return held.get(0);
    }

    protected void submit(String label, String text) {
        field(label).fill(text);
        field(label).press("Enter");
    }

    protected Locator order() {
        return page.locator("#order li");
    }

    protected Locator twinOrder() {
        return page.locator("#twin-order li");
    }

    protected Locator problems() {
        return page.locator(".problem:visible");
    }

    protected Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    protected Locator button(String name) {
        return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name));
    }
}

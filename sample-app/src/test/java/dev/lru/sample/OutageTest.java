package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class OutageTest extends SampleInBrowser {

    @Test
    void aStoppedApplicationIsReportedOnceAndARestartedOneIsReadAgain() {
        expectFailedRequests();
        Locator title = page.locator("#book-1 strong");
        int ownPort;
        String original;
        try (ConfigurableApplicationContext first = start(0)) {
            ownPort = first.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
            page.navigate(home(ownPort));
            original = title.innerText();
            title.click();
            submit("Title", "Lost With the Database");
            assertThat(title).hasText("Lost With the Database");
            button("Simulate readers").click();
        }

        assertThat(button("Simulate readers")).isVisible();
        assertThat(problems()).hasText(new String[] {"The application does not answer. Is it still running?"});

        try (ConfigurableApplicationContext ignored = start(ownPort)) {
            assertThat(title).hasText(original);
            assertThat(problems()).hasCount(0);
            assertThat(page.locator("#entries")).hasText("2 of 8");
            assertThat(page.locator("#restart")).isVisible();
            button("Dismiss").click();
            assertThat(page.locator("#restart")).isHidden();
        }
    }

    @Test
    void aPageThatFailsIsReportedUntilAPageIsRead() {
        expectFailedRequests();
        page.route(url -> url.endsWith("api/books?page=7"), Route::abort, new Page.RouteOptions().setTimes(1));
        page.navigate(home(port) + "?page=7");
        Locator failure = page.locator("#page-failure");
        assertThat(failure).containsText("Page 7 could not be read. No answer came.");

        submit("Capacity", "9");
        assertThat(page.locator("#entries")).hasText("0 of 9");
        assertThat(failure).isVisible();

        button("Try again").click();
        awaitPage(7);
        assertThat(failure).isHidden();
    }

    @Test
    void aHungApplicationIsReportedUntilItAnswers() {
        page.clock().install();
        openHome();

        Route hung = holdRequest("api/books?page=1", () -> button("Next").click());
        page.clock().fastForward(3_000);

        assertThat(problems()).hasText("The application has not answered for over 3 seconds. Still waiting.");
        hung.resume();
        awaitPage(1);
        assertThat(problems()).hasCount(0);
    }

    private static ConfigurableApplicationContext start(int port) {
        return SpringApplication.run(SampleApplication.class, "--server.port=" + port, "--server.shutdown=immediate");
    }
}

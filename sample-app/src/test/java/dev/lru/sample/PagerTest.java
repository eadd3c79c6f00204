package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import org.junit.jupiter.api.Test;

class PagerTest extends SampleInBrowser {

    @Test
    void goingBackByKeyboardHitsUntilAPageMissesForCapacity() {
        openHome();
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
    void hitOrMissIsWhatHappenedToThatVeryRequest() {
        openHome();

        Route prefetched = holdRequest("api/books?page=1", () -> button("Next").click());
        pages.clear();
        prefetched.resume();
        awaitPage(1);
        assertThat(page.locator("#outcome")).containsText("Miss");
        assertThat(page.locator("#last-miss")).containsText("page 1 was removed when the cache was cleared");

        Route absent = holdRequest("api/books?page=0", () -> button("Back").click());
        get("/api/books?page=0").expectStatus().isOk();
        absent.resume();
        awaitPage(0);
        assertThat(page.locator("#outcome")).containsText("Hit");
    }

    @Test
    void thePrefetchDoesWhatThePageSaysAndAReloadKeepsThePlace() {
        expectFailedRequests();
        page.navigate(home(port) + "?page=500");
        awaitPage(0);
        assertThat(problems()).hasText("There is no page 500. Pages run from 0 to 499.");

        assertThat(page.locator("#prefetch")).containsText("prefetches the next one");
        assertThat(order()).hasText(new String[] {"0", "1"});
        button("Next").click();
        awaitPage(1);
        assertThat(page.locator("#outcome")).containsText("Hit");
        assertThat(pages.stats().hits() + pages.stats().misses()).isEqualTo(4);

        page.reload();
        awaitPage(1);
    }

    @Test
    void atCapacityZeroAPageIsNotStored() {
        pages.resize(0);
        openHome();

        button("Next").click();

        assertThat(page.locator("#last-miss")).hasText("Last miss: page 1 was not stored, since the capacity was 0.");
    }

    private void pressEnterToReach(int number) {
        page.keyboard().press("Enter");
        awaitPage(number);
    }
}

package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = "lru.caches.pages.verify=100%")
class OutsideChangeTest extends SampleInBrowser {

    @Test
    void verifyCatchesARowThatAnotherProgramChanged() {
        page.navigate(home(port) + "?page=60");
        awaitPage(60);
        Locator details = page.locator("#book-601 small");
        int newYear = Integer.parseInt(details.innerText().replaceAll("\\D", "")) + 1;

        button("Change a row unseen").click();

        assertThat(page.locator("#outsider-story"))
                .containsText("to " + newYear + ". Verify caught it at hit number 1,");
        assertThat(details).containsText(String.valueOf(newYear));
        assertThat(page.locator("#verification")).containsText(" checked, 1 wrong");
    }

    @Test
    void anUnknownBookCannotBeChanged() {
        http.post().uri("/api/books/0/outside-change").exchange().expectStatus().isNotFound();
    }
}

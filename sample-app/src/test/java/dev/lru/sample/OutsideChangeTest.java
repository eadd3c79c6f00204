package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OutsideChangeTest extends SampleInBrowser {

    @Test
    void verifyCatchesARowThatAnotherProgramChanged() {
        page.navigate(home(port) + "?page=60");
        awaitPage(60);
        Locator details = page.locator("#book-601 small");
        int newYear = Integer.parseInt(details.innerText().replaceAll("\\D", "")) + 1;

        button("Change a row unseen").click();

        assertThat(page.locator("#outsider-story"))
                .containsText(Pattern.compile("to " + newYear + "\\. Verify caught it at hit number \\d+"));
        assertThat(details).containsText(String.valueOf(newYear));
        assertThat(page.locator("#verification")).containsText(" checked, 1 wrong");
    }

    @Test
    void anUnknownBookCannotBeChanged() {
        http.post().uri("/api/books/0/outside-change").exchange().expectStatus().isNotFound();
    }
}

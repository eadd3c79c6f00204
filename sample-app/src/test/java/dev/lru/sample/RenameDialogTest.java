package dev.lru.sample;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import org.junit.jupiter.api.Test;

class RenameDialogTest extends SampleInBrowser {

    @Test
    void renamingABookByKeyboardEvictsOnlyItsPage() {
        openHome();
        get("/api/books?page=40").expectStatus().isOk();
        awaitPrefetches();

        book(3).press("Enter");
        assertThat(page.locator("#editor")).containsText("The code has no evict");
        page.keyboard().insertText(MARKUP);
        Route reload = holdRequest("api/books?page=0", () -> page.keyboard().press("Enter"));

        assertThat(order()).hasText(new String[] {"1", "40", "41"});
        assertThat(twinOrder()).hasText(new String[] {"1", "40", "41"});
        reload.resume();
        assertThat(title(3)).hasText(MARKUP);
        assertThat(book(3)).isFocused();
        assertThat(page.locator("#last-miss")).containsText("page 0 was evicted by auto-evict");
    }

    @Test
    void aTitleIsSavedWholeOrRefusedWithTheReason() {
        expectFailedRequests();
        openHome();
        book(4).click();

        field("Title").clear();
        page.keyboard().insertText("x".repeat(101));
        page.keyboard().press("Enter");
        assertThat(problems()).hasText("A title may have 100 characters, and this one has 101.");

        submit("Title", "\u00a0");
        assertThat(problems()).hasText("A title needs a visible character.");

        submit("Title", "📚".repeat(100));
        assertThat(title(4)).hasText("📚".repeat(100));
    }

    @Test
    void aSlowSaveLeavesTheNextBooksDialogAlone() {
        expectFailedRequests();
        openHome();
        Route accepted = saveSlowlyAndCancel(5, "Slow Tides");
        String oldTitle = title(6).innerText();
        Route refused = saveSlowlyAndCancel(6, " ");
        book(7).click();
        field("Title").fill("Half typ");

        accepted.resume();
        assertThat(title(5)).hasText("Slow Tides");
        refused.resume();

        assertThat(page.locator("#problem"))
                .hasText("Renaming “" + oldTitle + "” failed. A title needs a visible character.");
        assertThat(page.locator("#editor-problem")).isEmpty();
        assertThat(field("Title")).isFocused();
        assertThat(field("Title")).hasValue("Half typ");
        page.keyboard().press("Escape");
        assertThat(book(7)).isFocused();
    }

    private Route saveSlowlyAndCancel(int id, String title) {
        book(id).click();
        Route save = holdRequest("api/books/" + id, () -> submit("Title", title));
        assertThat(button("Saving")).isDisabled();
        button("Cancel").click();
        return save;
    }

    private Locator book(int id) {
        return page.locator("#book-" + id);
    }

    private Locator title(int id) {
        return book(id).locator("strong");
    }
}

package dev.lru.sample.book;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The catalogue over HTTP. Bad requests are refused before they reach the cache, so they count as no miss. */
@RestController
@RequestMapping("/api/books")
class BookController {

    private static final int MAX_TITLE_LENGTH = 100;

    private final Catalogue catalogue;
    private final Prefetcher prefetcher;

    BookController(Catalogue catalogue, Prefetcher prefetcher) {
        this.catalogue = catalogue;
        this.prefetcher = prefetcher;
    }

    @GetMapping
    BookPage page(@RequestParam(defaultValue = "0") int page) {
        int last = catalogue.pageCount() - 1;
        if (page < 0 || page > last) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "There is no page " + page + ". Pages run from 0 to " + last + ".");
        }
        BookPage found = catalogue.page(page);
        prefetcher.prefetchAfter(found);
        return found;
    }

    @PatchMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void rename(@PathVariable long id, @RequestBody Edit edit) {
        String title = edit.title() == null ? "" : edit.title().strip();
        if (title.isEmpty() || title.length() > MAX_TITLE_LENGTH) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "A title needs 1 to " + MAX_TITLE_LENGTH + " characters.");
        }
        if (!catalogue.rename(id, title)) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no book " + id + ".");
        }
    }

    record Edit(@Nullable String title) {}
}

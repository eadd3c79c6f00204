package dev.lru.sample.book;

import dev.lru.sample.book.PageReader.Reading;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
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

    /** A letter, digit, punctuation mark or symbol, except the Hangul fillers and the Braille blank, which draw nothing. */
    private static final Pattern VISIBLE =
            Pattern.compile("[\\p{L}\\p{N}\\p{P}\\p{S}&&[^\\x{115F}\\x{1160}\\x{3164}\\x{FFA0}\\x{2800}]]");

    private final Catalogue catalogue;
    private final PageReader reader;
    private final Prefetcher prefetcher;

    BookController(Catalogue catalogue, PageReader reader, Prefetcher prefetcher) {
        this.catalogue = catalogue;
        this.reader = reader;
        this.prefetcher = prefetcher;
    }

    @GetMapping
    ResponseEntity<BookPage> page(@RequestParam(defaultValue = "0") int page) {
        int last = catalogue.pageCount() - 1;
        if (page < 0 || page > last) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "There is no page " + page + ". Pages run from 0 to " + last + ".");
        }
        Reading reading = reader.read(page);
        prefetcher.prefetchAfter(reading.page());
        return ResponseEntity.ok()
                .header("X-Cache", reading.outcome().name().toLowerCase(Locale.ROOT))
                .body(reading.page());
    }

    @PatchMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void rename(@PathVariable long id, @RequestBody Edit edit) {
        String title = edit.title() == null ? "" : edit.title().strip();
        if (!VISIBLE.matcher(title).find()) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "A title needs a visible character.");
        }
        int length = title.codePointCount(0, title.length());
        if (length > MAX_TITLE_LENGTH) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST,
                    "A title may have " + MAX_TITLE_LENGTH + " characters, and this one has " + length + ".");
        }
        if (!catalogue.rename(id, title)) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no book " + id + ".");
        }
    }

    record Edit(@Nullable String title) {}
}

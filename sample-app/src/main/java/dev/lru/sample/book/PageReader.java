package dev.lru.sample.book;

import dev.lru.sample.book.BookRepository.PageQuery;
import org.springframework.stereotype.Component;

/** Reads a page for a request, a prefetch or a scan, and adds what the home page needs to show the cache at work. */
@Component
class PageReader {

    private final Catalogue catalogue;
    private final Twin twin;

    PageReader(Catalogue catalogue, Twin twin) {
        this.catalogue = catalogue;
        this.twin = twin;
    }

    Reading read(int number) {
        // Asking the cache first would race with other readers. A miss and a check both query on the caller's thread.
        PageQuery before = BookRepository.lastPageQueryOnThisThread();
        BookPage page = catalogue.page(number);
        Outcome outcome = outcomeOf(page, before, BookRepository.lastPageQueryOnThisThread());
        twin.lookUp(number);
        return new Reading(page, outcome);
    }

    /** A miss returns the rows of its one query. A check returns the cached rows, or queries again to confirm a change. */
    @SuppressWarnings("ReferenceEquality")
    private static Outcome outcomeOf(BookPage page, PageQuery before, PageQuery after) {
        long queries = after.number() - before.number();
        if (queries == 0) {
            return Outcome.HIT;
        }
        return queries == 1 && page.books() == after.books() ? Outcome.MISS : Outcome.CHECKED;
    }

    enum Outcome {
        /** As in the cache's own counts, sharing another caller's query is a hit. */
        HIT,
        MISS,
        /** A hit for which {@code verify} also ran the query. */
        CHECKED
    }

    record Reading(BookPage page, Outcome outcome) {}
}

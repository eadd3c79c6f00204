package dev.lru.sample.book;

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
        // Asking the cache first would race with other readers. A miss runs its query on the caller's own thread.
        long queries = BookRepository.pageQueriesOnThisThread();
        BookPage page = catalogue.page(number);
        boolean hit = BookRepository.pageQueriesOnThisThread() == queries;
        twin.lookUp(page);
        return new Reading(page, hit);
    }

    /** As in the cache's own counts, sharing another caller's query is a hit. */
    record Reading(BookPage page, boolean hit) {}
}

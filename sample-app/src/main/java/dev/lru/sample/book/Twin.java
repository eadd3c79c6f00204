package dev.lru.sample.book;

import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Component;

/**
 * Shows what {@code pages} would hold with {@code keep-recent}. A cache's order is fixed when it is built, so the cache
 * {@code twin} gets the same lookups and reads the same rows. Your application needs no twin: set {@code keep-recent}
 * on the cache itself.
 */
@Component
class Twin {

    private final BookRepository books;

    Twin(BookRepository books) {
        this.books = books;
    }

    @Cacheable("twin")
    public int lookUp(int page) {
        return books.findPage(page, Catalogue.PAGE_SIZE).size();
    }
}

package dev.lru.sample.book;

import dev.lru.annotation.CacheTags;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Component;

/**
 * Shows what {@code pages} would hold with {@code keep-recent}. A cache's order is fixed when it is built, so the cache
 * {@code twin} gets the same lookups and tags, and stores only page numbers. Your application needs no twin: set
 * {@code keep-recent} on the cache itself.
 */
@Component
class Twin {

    @Cacheable(cacheNames = "twin", key = "#page.page")
    @CacheTags("#page.books.![ 'book:' + id ]")
    public int lookUp(BookPage page) {
        return page.page();
    }
}

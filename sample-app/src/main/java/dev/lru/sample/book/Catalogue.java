package dev.lru.sample.book;

import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads pages through the cache {@code pages}. Nothing here evicts: {@code auto-evict} follows the SQL. */
@Service
class Catalogue {

    static final int PAGE_SIZE = 10;

    private final BookRepository books;
    private final int pageCount;

    Catalogue(BookRepository books) {
        this.books = books;
        // Books are renamed, but never added or removed.
        this.pageCount = (books.count() + PAGE_SIZE - 1) / PAGE_SIZE;
    }

    public int pageCount() {
        return pageCount;
    }

    /** With {@code sync}, a reader who catches up with the prefetcher shares its query. */
    @Cacheable(cacheNames = "pages", sync = true)
    public BookPage page(int page) {
        return new BookPage(page, pageCount, books.findPage(page, PAGE_SIZE));
    }

    /** Returns whether the book exists. A prefetch that read the old title meanwhile is not stored. */
    @Transactional
    public boolean rename(long id, String title) {
        return books.updateTitle(id, title);
    }
}

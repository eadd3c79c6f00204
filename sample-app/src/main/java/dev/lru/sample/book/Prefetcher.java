package dev.lru.sample.book;

import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;

/** Loads pages into the cache on a background thread, by calling the same cached method as a reader does. */
@Component
class Prefetcher {

    private final PageReader reader;
    private final Executor background;

    Prefetcher(PageReader reader, @Qualifier("prefetchExecutor") Executor background) {
        this.reader = reader;
        this.background = background;
    }

    void prefetchAfter(BookPage current) {
        int next = current.page() + 1;
        if (next < current.pageCount()) {
            background.execute(() -> reader.read(next));
        }
    }
}

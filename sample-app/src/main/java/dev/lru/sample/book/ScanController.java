package dev.lru.sample.book;

import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Plays a batch job, such as a nightly export, that reads every page once through the readers' cache. */
@RestController
class ScanController {

    private final Catalogue catalogue;
    private final PageReader reader;

    ScanController(Catalogue catalogue, PageReader reader) {
        this.catalogue = catalogue;
        this.reader = reader;
    }

    @PostMapping("/api/scan")
    Scan scan() {
        int pages = catalogue.pageCount();
        for (int page = 0; page < pages; page++) {
            reader.read(page);
        }
        return new Scan(pages);
    }

    record Scan(int pages) {}
}

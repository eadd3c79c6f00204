package dev.lru.benchmarks.shop;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ProductController {

    private final ProductPages pages;

    ProductController(ProductPages pages) {
        this.pages = pages;
    }

    @GetMapping("/products/{id}")
    ProductPages.Page product(@PathVariable long id) {
        return pages.find(id);
    }
}

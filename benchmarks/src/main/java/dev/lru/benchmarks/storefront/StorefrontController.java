package dev.lru.benchmarks.storefront;

import dev.lru.benchmarks.storefront.Item.Detail;
import dev.lru.benchmarks.storefront.Item.Summary;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record StorefrontController(Pages pages, Edits edits) {

    @GetMapping("/items/{id}")
    Detail detail(@PathVariable long id) {
        return pages.detail(id);
    }

    @GetMapping("/categories/{category}")
    List<Summary> list(@PathVariable long category) {
        return pages.list(category);
    }

    @GetMapping("/search/{text}")
    List<Summary> search(@PathVariable String text) {
        return pages.search(text);
    }

    @PostMapping("/items/{id}/cents/{cents}")
    void reprice(@PathVariable long id, @PathVariable int cents) {
        edits.reprice(id, cents);
    }

    @PostMapping("/items/{id}/category/{category}")
    void move(@PathVariable long id, @PathVariable long category) {
        edits.move(id, category);
    }

    @PostMapping("/items/{id}/name/{name}")
    void rename(@PathVariable long id, @PathVariable String name) {
        edits.rename(id, name);
    }
}

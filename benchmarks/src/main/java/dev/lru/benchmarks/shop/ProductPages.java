package dev.lru.benchmarks.shop;

import org.springframework.cache.annotation.Cacheable;

class ProductPages {

    private final Products products;

    ProductPages(Products products) {
        this.products = products;
    }

    record Page(long id, String name, String description) {}

    @Cacheable(Shop.CACHE)
    public Page find(long id) {
        Product product = products.findById(id).orElseThrow();
        return new Page(product.id, product.name, product.description);
    }
}

package dev.lru.benchmarks.shop;

import org.springframework.data.repository.CrudRepository;

interface Products extends CrudRepository<Product, Long> {}

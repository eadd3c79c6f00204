package dev.lru.benchmarks.hibernate;

import jakarta.persistence.Cacheable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Its concurrency strategy is the application's default one. */
@Entity
@Cacheable
public class Product {

    static final String REGION = Product.class.getName();

    @Id
    Long id;

    String name;
    int cents;
}

package dev.lru.benchmarks.storefront;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.Serializable;

/** A product's row. The views are {@code Serializable} for the sake of {@code RedisCacheManager}. */
@Entity
class Item {

    record Detail(long id, long categoryId, String name, int cents, String description) implements Serializable {}

    record Summary(long id, String name, int cents) implements Serializable {}

    @Id
    long id;

    long categoryId;
    String name;
    int cents;
    String description;

    Detail detail() {
        return new Detail(id, categoryId, name, cents, description);
    }

    Summary summary() {
        return new Summary(id, name, cents);
    }
}

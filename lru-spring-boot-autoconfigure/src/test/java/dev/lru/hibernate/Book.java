package dev.lru.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import org.hibernate.annotations.Cache;

/** Without a version, so that nothing but the cache's own order tells an old row from a new one. */
@Entity
@Cache(usage = READ_WRITE)
class Book {

    @Id
    Long id;

    String title;

    @ManyToOne
    Author author;

    Book() {}

    Book(long id, String title, Author author) {
        this.id = id;
        this.title = title;
        this.author = author;
    }
}

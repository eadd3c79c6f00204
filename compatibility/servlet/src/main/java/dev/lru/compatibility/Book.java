package dev.lru.compatibility;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Book {

    @Id
    private long id;

    private String title;

    protected Book() {}

    Book(long id, String title) {
        this.id = id;
        this.title = title;
    }
}

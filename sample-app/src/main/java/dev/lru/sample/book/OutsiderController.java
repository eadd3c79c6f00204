package dev.lru.sample.book;

import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Plays another program that writes to the database. Its connection is its own, so the cache hears of no write. */
@RestController
class OutsiderController {

    private final JdbcClient outside;

    OutsiderController(JdbcConnectionDetails database) {
        DriverManagerDataSource connections = new DriverManagerDataSource(database.getJdbcUrl());
        connections.setUsername(database.getUsername());
        connections.setPassword(database.getPassword());
        this.outside = JdbcClient.create(connections);
    }

    /** Moves the book's year on by one, and returns the changed row. */
    @PostMapping("/api/books/{id}/outside-change")
    Book change(@PathVariable long id) {
        return outside.sql("SELECT * FROM FINAL TABLE (UPDATE book SET published = published + 1 WHERE id = ?)")
                .param(id)
                .query(Book.class)
                .optional()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no book " + id + "."));
    }
}
